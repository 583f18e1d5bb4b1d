## request

*stenant request* [*--all*] [*--json*]++
*stenant request quota* _TENANT_ _RESOURCE_ _AMOUNT_ *--until* _WHEN_ *--reason* _TEXT_++
*stenant request budget* _PROJECT_ _AMOUNT_ *--until* _WHEN_ *--reason* _TEXT_++
*stenant request time* _TENANT_ _AMOUNT_ *--until* _WHEN_ *--reason* _TEXT_++
*stenant request join* _TENANT_ *--reason* _TEXT_ [*--until* _WHEN_]++
*stenant request grant* _ID_ [*--amount* _AMOUNT_] [*--until* _WHEN_] [*--reason* _TEXT_] [*--dry-run*]++
*stenant request decline* _ID_ *--reason* _TEXT_++
*stenant request withdraw* _ID_

Asks for a larger quota, budget or _max_time_ until _WHEN_ (see *member*), or to
join a tenant. _AMOUNT_ is the new total. A user may have 5 open requests, and
make 20 in a day.

With no operand it lists the caller's requests, and those of the tenants that they
administer with each tenant's recent use. *--all* adds those that were closed over 30 days ago.

*grant* makes the change as *overlay set* would, with the caller's rights. See the
guide _requests.md_.
