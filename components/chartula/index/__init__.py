"""From tagged charters to a register: values, dates, names and the index built on them."""
