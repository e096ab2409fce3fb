// A link to an entry opens its mentions.
const openTarget = () => document.querySelector("details:target")?.setAttribute("open", "");
addEventListener("hashchange", openTarget);
openTarget();
