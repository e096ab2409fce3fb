// A link to an entry opens its mentions.
const openTarget = () => document.getElementById(location.hash.slice(1))?.setAttribute("open", "");
addEventListener("hashchange", openTarget);
openTarget();
