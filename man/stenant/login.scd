## login

*stenant login* [*--token* [*--scope* _SCOPE_]] [*--lifetime* _TIME_]

*stenant login* *--list*|*--end* _ID_|*all* [*--user* _NAME_|*--everyone*]

Prints a link to the console. It works once, within 5 minutes, and begins a
session of 12 hours. The service must be running. A session or token has the
rights that its user has at each request, but for what would amount to root.

*--token*
	Print a token in place of a link, to send as _Authorization: Bearer TOKEN_.

*--scope* _SCOPE_
	What the token is good for: *all* (the default), *read* (GET alone) or
	*metrics* (_/metrics_ alone).

*--lifetime* _TIME_
	A link lasts at most 1h. A token lasts 1d, and at most 30d; with the scope
	*read*, at most 366d. One for *metrics* lasts 366d, or less.

*--list*
	List your links, sessions and tokens, without their secrets.

*--end* _ID_|*all*
	End one of them, or all.

*--user* _NAME_, *--everyone*
	List or end those of another user, or of all. For the platform's
	administrators.
