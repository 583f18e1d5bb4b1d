## me

*stenant me* [*--user* _USER_] [*--json*]

Shows each of the user's tenants with their role, the accounts that they may use
with the balances of metered ones, every limit and entry of *recycle* and where
it is set, and how much of each quota is used and left. A limit that is set by a partition is a further
ceiling there.

A budget has what running jobs have *reserved* and waiting ones *committed*, and a warning once it
is low or would run out early. Last comes what ends when: memberships, exceptions and rules.

It makes the caller known to the controller, as a job would, so that a new member
of a group gets an account within a minute.

It asks the service, which can see what PrivateData hides and can read the
balances. Without the service it reads the policy and asks the controller
itself, and says what it could not find out. A value that is not known shows as
a dash, or null.
