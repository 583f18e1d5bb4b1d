## credit PROJECT SU --reason TEXT

Adds service units, to a hundredth and at most 10^12, to a grant or to a coop's
present quarter. A credit to _NAME_*-hi* can also be spent at high priority. To
take some back, put the amount after *--*:

	stenant credit --reason 'typing slip' \-- pilot -500

*--reason* _TEXT_
	Why, for the audit trail: at most 1000 bytes.
