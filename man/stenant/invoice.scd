## invoice

*stenant invoice* [_TENANT_ [*--jobs* [*--offset* _N_]]] [*--period* _NAME_] [*--json* | *--csv*]++
*stenant invoice correct* _TENANT_ _AMOUNT_ *--reason* _TEXT_

Shows what each tenant owes; or for one, with those below it, what for. It is for the
platform's administrators and the tenant's own, and needs *prices* in the policy. The guide
_invoices.md_ has the details.

*--period* _NAME_
	Whole months: *month* (the default), *quarter*, *year*, those as *last-month* and so on,
	or such as *2026-09*, *2026-Q3* and *2026*.

*--jobs*, *--offset* _N_
	A line for each job: 100000 at most, after the first _N_.

*correct* adds a line to this month's invoice, with the reason as its text. Only the
platform's administrators may. Put a negative amount after *--*.
