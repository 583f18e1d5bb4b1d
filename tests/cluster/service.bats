#!/usr/bin/env bats
# The service: who is calling, what they may see, and bad requests.

load common
load service

policy() {
    cat <<END
version: 1
admins: [donna]
volume_templates:
  memory: {type: tmpfs, size: 1G, target: /dev/shm}
specs:
  small: {cpus: 2, memory: 1G}
  furnace: {cpus: 4, memory: 1G}
tenants:
  water:
    members: {alice: admin, bob: ${1:-member}, erin: member}
    limits: {per_job: {gpus: 2}, specs: [small]}
    quota: {cpus: 10}
    volumes: {shm: {template: memory}}
  fire:
    members: {charlie: admin, erin: member}
    limits: {per_job: {gpus: 7}}
END
}

close_policy() { as root sh -c "chown slurm $POLICY && chmod 600 $POLICY"; }

setup_file() {
    start_cluster --conf PrivateData=accounts,jobs,usage,users
    policy | apply_policy
    close_policy
    start_service
    # While the tests run, one request drips in for as long as it is let.
    as root "${BACKGROUND[@]}" slow bash -c 'trap "" PIPE; exec 4<>/dev/tcp/127.0.0.1/6825
        printf "GET /api/v1/caller HTTP/1.1\r\nX: " >&4 && echo begun
        while printf x >&4; do sleep 0.2; done; echo cut off'
}

report() {
    echo '{"cluster": "lab", "report": {"version": 1, "sequence": 1, "milliseconds": 1000, "gpus": [],
        "jobs": [{"id": 7, "millicpus": 1500, "memory_mib": 20}]}}'
}

@test "the service listens on loopback alone" {
    run as root ss -Hltn 'sport = 6825'
    equal "${#lines[@]}" 1
    says ' 127.0.0.1:6825 '
}

@test "munge says who is calling" {
    api_has erin /caller '.user == "erin" and (.platform_admin | not) and ([.tenants[].name] == ["water", "fire"])'
    api_has alice /caller '.tenants == [{name: "water", role: "admin"}]'
    api_has donna /caller '.platform_admin'
    api_has frank /caller '.tenants == [] and (.platform_admin | not)'
}

@test "a credential is good for one request" {
    local once
    once=$(credential bob GET /caller)
    run send "$once" GET /caller
    equal "${lines[-1]}" 200
    run send "$once" GET /caller
    equal "${lines[-1]}" 401
    says Replayed
}

@test "a credential is good only for the request that it names" {
    run send "$(credential root GET /caller)" GET /samples/n1
    says 401 'for another request'
    run send "$(credential root PUT /samples/n1 '{}')" PUT /samples/n1 "$(report)"
    says 401 'for another request'
    run send "$(as root munge -n --restrict-uid=0)" GET /caller
    says 401 'names no request'
}

@test "a credential must be for the service's user alone" {
    local seal
    seal=$(echo 'GET /api/v1/caller' | sha256sum)
    run send "$(as bob munge -s "${seal%% *}")" GET /caller
    says 401 'not restricted'
    run send "$(as bob munge --restrict-uid=alice -s "${seal%% *}")" GET /caller
    equal "${lines[-1]}" 401
    run send 'MUNGE:nonsense:' GET /caller
    equal "${lines[-1]}" 401
}

@test "only root's samples count" {
    answers 403 donna PUT /samples/n9 "$(report)"
    answers 403 slurm PUT /samples/n9 "$(report)"
    answers 404 root GET /samples/n9
    answers 200 root PUT /samples/n9 "$(report)"
    api_has donna /samples/n9 '.millicpus == 1500 and .memory_mib == 20'
}

@test "samples of another cluster or version are refused" {
    answers 409 root PUT /samples/n8 "$(report | jq -c '.cluster = "lab2"')"
    says 'cluster lab, not of lab2'
    answers 400 root PUT /samples/n8 "$(report | jq -c '.report.version = 2')"
    says 'version is not 1'
    answers 404 root GET /samples/n8
}

@test "a bad request is told what is wrong with it" {
    answers 404 bob GET /nothing
    answers 405 bob POST /caller
    answers 400 bob GET '/caller?colour=red'
    says "unknown parameter 'colour'"
    answers 400 root GET '/samples/n1?node=n2'
    says 'given twice'
    answers 400 root GET /samples/n%001
    answers 400 root GET /samples/n%ff
    answers 400 root PUT /samples/n1 '{"cluster": '
    says 'not a JSON object'
    answers 400 root PUT /samples/n1 '{"cluster": 1, "report": {}}'
    says 'cluster must be text'
    answers 400 root PUT /samples/n1 '{"report": {}}'
    says 'cluster is missing'
}

@test "an oversized request is cut off" {
    local url=http://127.0.0.1:6825/api/v1/samples/n1
    as root truncate -s 2M /tmp/large
    run as root curl -s -w '%{http_code}' -T /tmp/large \
        -H "Authorization: Munge $(credential root PUT /samples/n1)" $url
    says 413 'over 1 MiB'
    run as root curl -s -T /tmp/large -w '%{http_code}' -H 'Transfer-Encoding: chunked' -H Expect: \
        -H "Authorization: Munge $(credential root PUT /samples/n1)" $url
    equal "$output" 000
    run as root curl -s -w '%{http_code}' -H "X-Long: $(printf '%060000d' 0)" $url
    says 431
    api_has bob /caller .user
}

@test "me, specs, volumes and explain work for a user who cannot read the policy" {
    run ! as bob cat "$POLICY"
    run -0 as bob stenant me
    says 'bob has the role member in tenant water'
    never_says fire
    run -0 as bob stenant specs
    says small
    never_says furnace
    run -0 as bob stenant volumes
    says shm
    run -0 as bob stenant explain -- --gpus=2
    as bob sh -c 'printf "#!/bin/sh\n#SBATCH --gpus=3\n" >job.sh'
    run -1 as bob stenant explain -- job.sh
    says 'asks for 3 GPUs' 'tenant water allows 2'
    prints_same "$(as root stenant explain --json --user bob -- -D / -G3 | jq -c .)" \
        jq -c . <(as bob stenant explain --json -- -D / -G3)
}

@test "under PrivateData, me shows what the whole tenant has left" {
    await_job "$(submit alice -c4)" RUNNING
    run -0 as bob stenant me --json
    prints 6 jq '.tenants[0].quotas[] | select(.resource == "cpus") | .left' <<<"$output"
}

@test "nobody sees into another tenant" {
    local verb
    for verb in me specs volumes explain; do
        run -1 as bob stenant "$verb" --user alice
        says 'only an administrator of their tenant may ask about user alice'
        run -1 as alice stenant "$verb" --user charlie
    done
    run -0 as alice stenant me --user erin
    says water
    never_says fire
    run -0 as alice stenant specs --user erin
    never_says fire furnace
    run -0 as alice stenant volumes --user erin
    never_says fire
    run -1 as alice stenant explain --user erin -- -A fire -G8
    says 'a tenant that you do not administer'
    never_says 'allows 7'
    run -0 as donna stenant me --user erin
    says water fire
}

@test "a tenant's administrator adds and removes members, in their own name" {
    run -1 as bob stenant member add water frank --reason friend
    says "only the tenant's administrators"
    run -1 as alice stenant member add fire frank --reason friend
    says 'you belong to no tenant called fire'
    run ! as alice stenant member remove water '../no.such&user' --reason typo
    says 'no.such&user'
    run -0 as alice stenant member add Water frank --reason 'a new student'
    run -0 as frank stenant me
    says 'frank has the role member in tenant water'
    run -0 as root stenant audit --actor alice --user frank
    says 'a new student'
    run -0 as alice stenant member remove water frank --reason left
    api_has frank /caller '.tenants == []'
}

@test "a tenant's administrator reads the output that their Unix rights allow, or that the platform grants" {
    local job file
    job=$(submit bob --wrap 'echo private; exec sleep 600') file=/home/bob/slurm-$job.out
    wait_until prints private as alice stenant jobs output "$job"
    as bob chmod 600 "$file"
    run -1 as alice stenant jobs output "$job"
    says 'Permission denied'
    bearing 409 "$(session alice)" GET "/jobs/$job/output/download"
    never_says private
    prints private as bob stenant jobs output "$job"
    prints private as donna stenant jobs output "$job"
    as bob sh -c "chgrp water $file; chmod 640 $file"
    prints private as alice stenant jobs output "$job"
    as bob chmod 700 /home/bob
    run -1 as alice stenant jobs output "$job"

    run ! as root stenant overlay set tenants water admins_read_output true --reason curious
    run ! as root stenant overlay set admins_read_output true --reason curious
    run -1 as alice stenant jobs output "$job"
    policy | sed '$a admins_read_output: true' | install_policy
    prints private as alice stenant jobs output "$job"
    policy | sed 's/^  water:/&\n    admins_read_output: false/; $a admins_read_output: true' | install_policy
    run -1 as alice stenant jobs output "$job"
    policy | sed 's/^  water:/&\n    admins_read_output: true/' | install_policy
    prints private as alice stenant jobs output "$job"
    run -2 as erin stenant jobs output "$job"
    as bob chmod 755 /home/bob
    policy | install_policy
}

@test "a slow request is cut off, and holds nobody up" {
    log_has slow begun
    wait_until -t 20 log_has slow 'cut off'
}

@test "an edit counts at once, and a faulty one changes nothing" {
    policy admin | put "$POLICY"
    api_has bob /caller '.tenants[0].role == "admin"'
    await_policy
    echo 'tenants: [' | put "$POLICY"
    api_has bob /caller '.tenants[0].role == "admin"'
    log_has serve 'still serving the last good policy'
    run -124 as root timeout 3 stenant serve --listen 127.0.0.1:0
    says tenancy.yaml: 'still serving the last good policy' 'listening on'
    policy | install_policy
}

@test "the service says why it cannot start" {
    run -2 as root stenant serve
    says 'cannot listen on 127.0.0.1:6825: Address already in use'
    for address in 127.0.0.1:99999 127.0.0.1:http '[::1' '' http://ctl:6825; do
        run -2 as root stenant serve --listen "$address"
        says 'is not an address to listen on'
    done
    run -2 as root stenant serve --tls-key /etc/hosts
    says 'go together'
    run -2 as root stenant serve --tls-key /etc/hosts --tls-cert /etc/hosts
    says 'not in PEM form'
}

@test "with TLS, and as another user than root" {
    as slurm openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=ctl \
        -addext subjectAltName=DNS:ctl -keyout /tmp/key.pem -out /tmp/cert.pem
    as root "${BACKGROUND[@]}" tls setpriv --reuid slurm --regid slurm --init-groups \
        stenant serve --listen 127.0.0.1:6826 --tls-cert /tmp/cert.pem --tls-key /tmp/key.pem
    wait_until log_has tls 'listening on https://127.0.0.1:6826'
    close_policy

    local client=(as bob env STENANT_SERVER=https://ctl:6826 http_proxy=localhost:1 https_proxy=localhost:1)
    run -0 "${client[@]}" STENANT_CA_FILE=/tmp/cert.pem STENANT_SERVER_USER=slurm stenant specs
    says small
    run -2 "${client[@]}" STENANT_SERVER_USER=slurm stenant specs
    says 'cannot trust the certificate of https://ctl:6826' STENANT_CA_FILE
    run -2 "${client[@]}" STENANT_CA_FILE=/tmp/cert.pem stenant specs
    says 'the credential is not good'
    stop_background tls
}

# An address of the cluster's own that is not loopback, and a host whose slurm.conf names it.
FAR=192.0.2.1
ELSEWHERE=SLURM_CONF=/srv/elsewhere/slurm.conf

@test "on the network the service has TLS, with the certificate of init, which verbs and watch trust" {
    local token
    stop_service
    as root ip address add $FAR dev lo
    as root sed "s/^SlurmctldHost=.*/SlurmctldHost=far($FAR)/" /etc/slurm/slurm.conf | put "${ELSEWHERE#*=}"
    run -2 as root stenant serve --listen 0.0.0.0:6825
    says "beyond loopback the service needs TLS: run 'stenant init'"
    run -0 as root stenant init --names $FAR
    says "Created /etc/slurm/tenancy-tls.crt, for localhost,127.0.0.1,::1,ctl,$FAR."
    prints $'root 644\nslurm 600' as root stat -c '%U %a' /etc/slurm/tenancy-tls.{crt,key}
    start_service --listen 0.0.0.0:6825
    log_has serve 'listening on https://0.0.0.0:6825'

    run -0 as bob stenant login
    says https://127.0.0.1:6825/#login=
    run -2 as bob env $ELSEWHERE stenant login
    says "cannot trust the certificate of https://$FAR:6825" 'tenancy-tls.crt to /srv/elsewhere/'
    as root cp /etc/slurm/tenancy-tls.crt /srv/elsewhere
    run -0 as bob env $ELSEWHERE stenant login
    says "https://$FAR:6825/#login="
    start_watch n1 $ELSEWHERE
    wait_until log_has watch-n1 'sending the samples of node n1'
    stop_watch n1

    token=$(as bob env STENANT_SERVER=$FAR stenant login --token)
    run -0 as bob curl -fsS --cacert /etc/slurm/tenancy-tls.crt -H "Authorization: Bearer $token" \
        https://ctl:6825/api/v1/caller
    says '"user":"bob"'
    run ! as bob curl -fsS "http://$FAR:6825/"
    run -2 as bob env STENANT_SERVER=http://$FAR stenant login
    says "nothing is sent to $FAR in the clear"
}

@test "init renews a certificate that was removed, for the same key" {
    local before
    before=$(as root openssl x509 -in /etc/slurm/tenancy-tls.crt -noout -pubkey)
    run -2 as root stenant init --names hpc.example.org
    says 'remove that one first'
    as root rm /etc/slurm/tenancy-tls.crt
    run -0 as root stenant init --names hpc.example.org
    says 'Kept /etc/slurm/tenancy-tls.key'
    run -0 as root openssl x509 -in /etc/slurm/tenancy-tls.crt -noout -pubkey -ext subjectAltName,basicConstraints
    says "$before" DNS:hpc.example.org DNS:ctl CA:FALSE
}

@test "behind a proxy the service answers that proxy alone, and no verb falls back to the clear" {
    stop_service
    run -2 as root stenant serve --listen $FAR --proxy 192.0.2.2
    says '--proxy needs --url'
    run -2 as root stenant serve --url "http://$FAR"
    says 'would cross the network in the clear'
    as root ip address add 192.0.2.2 dev lo
    start_service --listen $FAR --proxy 192.0.2.2 --url https://ctl:8443
    run ! as bob curl -fsS "http://$FAR:6825/"
    run -2 as bob env $ELSEWHERE stenant login
    says "does not answer at https://$FAR:6825"

    as root "${BACKGROUND[@]}" proxy socat \
        OPENSSL-LISTEN:8443,fork,verify=0,cert=/etc/slurm/tenancy-tls.crt,key=/etc/slurm/tenancy-tls.key \
        "TCP:$FAR:6825,bind=192.0.2.2"
    wait_until as bob env STENANT_SERVER=https://ctl:8443 stenant login
    run -0 as bob env STENANT_SERVER=https://ctl:8443 stenant login
    says https://ctl:8443/#login=
    stop_background proxy
}

@test "a verb sends nothing to a user's program that holds the service's port" {
    stop_service
    as root "${BACKGROUND[@]}" other setpriv --reuid erin socat -u TCP-LISTEN:6825,bind=127.0.0.1,reuseaddr,fork -
    wait_until as root sh -c 'ss -Hltn "sport = 6825" | grep -q .'
    run -2 as bob stenant login
    says "uid $(as erin id -u) holds that port"
    as bob sh -c 'echo hello | socat -u - TCP:127.0.0.1:6825'
    wait_until prints hello as root cat /var/log/slurm/other.log
    stop_background other
}

@test "with the service down, a verb says so, or does the work if it can" {
    close_policy
    stop_service
    run -2 as bob stenant me
    says 'Permission denied' 'the service does not answer at http://ctl:6825' 'stenant serve'
    run -2 as bob env STENANT_SERVER=ftp://ctl stenant me
    says 'is not an address of the service'
    admitted bob -G2
    # The overlay was made while the policy was closed, and took its mode.
    as root chmod 644 "$POLICY"
    run -2 as bob stenant me
    says 'tenancy.d: cannot read it: Permission denied'
    as root chmod -R a+rX /etc/slurm/tenancy.d
    run -0 as bob stenant me
    says 'in tenant water'
}
