## serve

*stenant serve* [*--listen* _HOST:PORT_] [*--url* _URL_] [*--tls-cert* _FILE_ *--tls-key* _FILE_]
\[*--proxy* _HOST_,...]

*stenant serve --openapi*

Runs the service until it gets SIGTERM or SIGINT; the systemd unit is
_stenant-serve.service_. Run it as root on the controller. It answers the verbs of
users who cannot read the policy or the books, takes the samples of *watch*, and
recycles jobs. No job's admission depends on it.

It offers the console at _/_, Prometheus's figures at _/metrics_, and a JSON API
under _/api/v1_, described at _/api/v1/openapi.json_. Callers prove who they are
with munge or auth/slurm, or with a token from *login*. An edit of the policy counts from the
next request; a faulty one is logged and changes nothing. The exit status is 1 if
the policy is faulty at the start.

*--listen* _HOST:PORT_
	In place of _127.0.0.1:6825_. Nodes and login hosts need an address that they
	can reach, such as _0.0.0.0:6825_ or _[::]:6825_. Beyond loopback it speaks TLS
	1.2 or later, with _tenancy-tls.crt_ and _tenancy-tls.key_ from *init*.

*--url* _URL_
	Where browsers find the console, for the links of *login*. By default it is the
	address at which *login* reached the service. Beyond loopback it must begin
	with _https://_.

*--tls-cert* _FILE_, *--tls-key* _FILE_
	Speak TLS, on loopback too, with this certificate chain and private key in PEM
	form. They are read once.

*--proxy* _HOST_,...
	Leave TLS to the proxies on these hosts, and take connections from no other.
	It needs *--url*. Names are looked up once.

*--openapi*
	Print the OpenAPI description of the API, and exit. That needs neither root nor
	a running Slurm.

Other verbs look for the service on each SlurmctldHost in turn, on port 6825, and
trust _tenancy-tls.crt_ beside _slurm.conf_ and the system's authorities. They use
TLS, unless the service listens on this host's loopback alone. These variables
change that:

*STENANT_SERVER*
	_HOST_, _HOST:PORT_, or either after _https://_; on loopback, also after
	_http://_.

*STENANT_CA_FILE*
	The authority that signed the service's certificate, in place of those.

*STENANT_SERVER_USER*
	The user that the service runs as, if that is not root.
