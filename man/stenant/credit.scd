## credit PROJECT AMOUNT --reason TEXT

Adds service units or GPU hours, whichever the budget is in, to a grant or to a coop's
present quarter: to a hundredth, and at most 10^12. A credit to _NAME_*-hi* can also be
spent at high priority. To take some back, put the amount after *--*:

	stenant credit --reason 'typing slip' \-- pilot -500

*--reason* _TEXT_
	Why, for the audit trail: at most 1000 bytes.

*--user* _USER_
	To that member's share, in a project with *per_member*. The project's own balance stays.
