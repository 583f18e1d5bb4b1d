# Checks a storm: first its answers (OUTCOME VERB USER JOB GPUS FROM TO TEXT), then the queue
# (JOB LEADER TRES). Prints a summary, or what is wrong.

function wrong(what) {
    if (++faults <= 10)
        print what
}

# Under a faulty version, the one before it is in force.
function cap(version) {
    return 1 + (version - (version && version % 3 == 0)) % 4
}

!queue {
    count[$1]++
    least = most = cap($6)
    for (version = $6; version <= $7; version++) {
        if (cap(version) < least) least = cap(version)
        if (cap(version) > most) most = cap(version)
    }
    if ($1 == "admitted" && $5 > most)
        wrong("over the cap of " most ": " $0)
    # An update of 22.05 is refused with no text, also while its user is being looked up.
    if ($1 == "refused" && $5 <= least && !($2 == "update" && $3 == "seco"))
        wrong("within the cap of " least ": " $0)
    if ($1 == "wronged" || ($1 == "deferred" && $3 != "seco"))
        wrong("refused for no good reason: " $0)
    if ($1 == "admitted")
        promised[$4] = $5
    if ($1 == "unanswered")
        unsure[$4]
    next
}

{
    sub(/.*[:=]/, "", $3)
    held[$2 ~ /^[1-9]/ ? $2 : $1] += $3
}

END {
    for (job in held)
        if (held[job] > 4)
            wrong("job " job " has " held[job] " GPUs, more than any version allows")
    for (job in promised)
        if (!lossy && !(job in held))
            wrong("job " job " is lost")
        else if (!lossy && !(job in unsure) && held[job] != promised[job])
            wrong("job " job " has " held[job] " GPUs, not " promised[job])
    printf "%d reloads, %d admitted, %d refused, %d deferred, %d unanswered\n", reloads,
        count["admitted"], count["refused"], count["deferred"], count["unanswered"]
    exit faults > 0
}
