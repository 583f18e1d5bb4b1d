-- What a site would write in job_submit.lua for the policy of tests/bench/submit, which puts the
-- tables `tenants` and `members` (by uid, so that no name is looked up) and the function
-- `breaks_a_rule` in front of this.

local function count_gpus(job)
    local function count(text)
        if not text or not text:find("gpu", 1, true) then return 0 end
        return tonumber(text:match("gpu[^,]*[:=](%d+)")) or 1
    end
    local nodes = job.max_nodes ~= slurm.NO_VAL and job.max_nodes
        or job.min_nodes ~= slurm.NO_VAL and job.min_nodes or 1
    local tasks = job.num_tasks ~= slurm.NO_VAL and job.num_tasks or 1
    return math.max(count(job.tres_per_job), count(job.tres_per_node) * nodes,
        count(job.tres_per_task) * tasks)
end

local function refuse(...)
    slurm.log_user(...)
    return slurm.ERROR
end

function slurm_job_submit(job, partitions, submit_uid)
    local member = members[job.user_id]
    if not member then return refuse("you are in no tenant") end
    if job.account and job.account:lower() ~= member.tenant then
        return refuse("you are no member of %s", job.account)
    end
    local tenant = tenants[member.tenant]
    for partition in (job.partition or "cpu"):gmatch("[^,]+") do
        if not tenant.partitions[partition] then
            return refuse("partition %s is closed to you", partition)
        end
    end
    local gpus, most = count_gpus(job), tenant.gpus[member.role]
    if breaks_a_rule and breaks_a_rule(job, gpus) then return refuse("Not that.") end
    if gpus > most then return refuse("%d GPUs are over your %d", gpus, most) end
    if job.time_limit == slurm.NO_VAL then job.time_limit = 60 end
    if job.time_limit > tenant.minutes then return refuse("the time limit is too long") end
    job.account = member.tenant
    job.admin_comment = "role=" .. member.role
    return slurm.SUCCESS
end

function slurm_job_modify(job, record, partitions, uid)
    return slurm.SUCCESS
end
