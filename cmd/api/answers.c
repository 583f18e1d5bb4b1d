#include "api/answers.h"

#include <ctype.h>

/* A shape's fields are NAME:TYPE, with commas between. A type is JSON Schema's, or a shape's name.
 * After it, [] makes a list of such and {} a map; A|B is either, and a last ? allows null.
 * NAME? may be absent. In place of fields, a shape may have one type, for which it then stands. */
#define NOTED "notes:string[],"
#define REPORT NOTED "as_of:integer?,"
#define LOAD "running_jobs:integer,pending_jobs:integer,in_use:Resources,"
#define ACCOUNT "name:string,title:string?,quota:Ceilings," LOAD
#define PRICED "cost?:string,previous_cost?:string,cost_trend?:number?,"
#define VARIABLE                                                                                   \
    "name:string,title:string?,description:string?,set_by:string,required:boolean,"                \
    "allowed:string?,choices:string[],under:string[],"
#define EVENT                                                                                      \
    "event:string,cluster:string?,tenant:string?,account:string?,user:string?,summary:string,"     \
    "details:object,"
/* Any answer has it while the policy's files have a fault. */
#define FAULT "policy_fault?:string"
#define SETTINGS "digest:string,values:Entries,written:Entries,changes:Change[],"

static const struct shape {
    const char *name;
    const char *routes; /* that answer with it, with commas between */
    const char *fields;
} shapes[] = {
    {"Error", "", "error:string"},
    {"Description", "GET /openapi.json", "openapi:string,paths:object"},
    {"Resources", "", "integer{}"},
    {"Ceilings", "", "Amount{}"},
    {"Amount", "", "integer|string"},         /* the string is "unlimited" */
    {"Value", "", "string|Value[]|Entries?"}, /* a part of the policy: every scalar is text */
    {"Entries", "", "Value{}"},

    {"Caller", "GET /caller", "user:string,uid:integer,platform_admin:boolean,tenants:Role[]"},
    {"Role", "", "name:string,role:string"},
    {"NewLogin", "POST /logins,POST /session",
     "id:string,kind:string,expires:integer,token?:string,link?:string"},
    {"Logins", "GET /logins,DELETE /logins,DELETE /session", "logins:Login[]"},
    {"Login", "", "id:string,uid:integer,user:string?,kind:string,created:integer,expires:integer"},

    {"Allowance", "GET /me",
     NOTED "user:string,mode:string,exempt:boolean,administrator:boolean,tenants:Membership[],"
           "outsider_limits:Limit[]?,contact:string?"},
    {"Membership", "",
     "name:string,title:string?,role:string,suspended:boolean,accounts:OwnAccount[],"
     "partitions:string[]?,limits:Limit[],quotas:Quota[]"},
    {"OwnAccount", "",
     "name:string,title:string?,default:boolean,allocation:string?,left_su:number?,"
     "last_day:string?"},
    {"Quota", "", "account:string,shared_by:string,resource:string,limit:integer,used:integer?"},
    {"Limit", "",
     "key:string,resource:string?,partition:string?,qos:string?,value:Amount|boolean|string[],"
     "unit:string?,set_by:string"},
    {"Specs", "GET /specs", NOTED "user:string,specs:Spec[]"},
    {"Spec", "",
     "name:string,description:string?,nodes:integer,cpus:integer?,memory_mib:integer?,"
     "gres:Resources,kinds:string[],tenants:string[],enabled:boolean,usable:boolean"},
    {"Volumes", "GET /volumes", NOTED "user:string,volumes:Volume[],builtin_variables:object[]"},
    {"Volume", "",
     "name:string,tenant:string,type:string,description:string?,target:string,always:boolean,"
     "read_only:boolean,variables:Variable[]"},
    {"Variable", "", VARIABLE "value?:string?,default?:string?"},
    {"Verdict", "POST /explain",
     NOTED "user:string,admitted:boolean,cluster_known:boolean,heterogeneous:boolean,"
           "components:Component[],slurm:SlurmVerdict?"},
    {"SlurmVerdict", "",
     "takes:boolean,reasons:string[],start:integer?,nodes:string?,partition:string?"},
    {"Component", "",
     "admitted:boolean,tenant:string?,account:string?,role:string?,spec:string?,"
     "messages:Message[],changes:JobChange[]"},
    {"Message", "", "kind:string,rule:string,message:string"},
    {"JobChange", "", "field:string,from:string,to:string"},

    {"Overview", "GET /overview", REPORT "by:string,total:Sum,rows:Sum[]"},
    {"Sum", "",
     "name:string?,nodes_up:integer,nodes_down:integer,running_jobs:integer,pending_jobs:integer,"
     "resources:Capacity[]"},
    {"Capacity", "", "resource:string,total:number,down:number,allocated:number,used:number?"},
    {"Clusters", "GET /clusters", REPORT "clusters:Cluster[]"},
    {"Cluster", "",
     "name:string,title?:string?,region:string?,zone:string?,owner:string?,local:boolean,"
     "reachable:boolean,nodes_up:integer?,nodes_down:integer?"},
    {"Nodes", "GET /nodes", REPORT "nodes:Node[]"},
    {"OneNode", "GET /nodes/{node}", REPORT "node:Node,jobs:Job[]"},
    {"Node", "",
     "name:string,cluster:string,state:string,up:boolean,reason:string?,partitions:string[],"
     "features:string[],architecture:string?,sockets:integer,cores_per_socket:integer,"
     "threads_per_core:integer,load:number?,total:Resources,allocated:Resources,used:number?{},"
     "gpus:Gpu[],gpu_models:string[],tags:string[],owner:string?,owner_user:string?,"
     "running_jobs:integer,past_jobs:integer?"},
    {"Gpu", "", "model:string?,percent:integer?,memory_mib:integer?,memory_total_mib:integer?"},
    {"Samples", "GET /samples/{node}",
     "age:integer,millicpus:integer?,memory_mib:integer?,driver:string?,gpus:Gpu[]"},
    {"Pace", "PUT /samples/{node}", "interval:integer"},

    {"Tenants", "GET /tenants", REPORT "tenants:Tenant[]"},
    {"OneTenant", "GET /tenants/{tenant}",
     REPORT "tenant:Tenant,users:User[],projects:Project[],templates:object[],"
            "volumes:TenantVolume[]"},
    {"TenantVolume", "",
     "name:string,template:string,type:string,always:boolean,read_only:boolean,metered_as:string?,"
     "stored_mib:integer?"},
    {"Tenant", "",
     ACCOUNT "id:string,suspended:boolean,members:integer,service_accounts:integer,"
             "administrators:Administrator[],projects:string[]"},
    {"Administrator", "", "user:string,email:string?"},
    {"Project", "", ACCOUNT "allocation:string?,balance:Balance?"},
    {"Balance", "",
     "state:string,granted:number,used:number,reserved:number,left:number,last_day:string"},
    {"User", "",
     LOAD "user:string,role:string,email:string?,service_account:boolean,group:string?,"
          "limit:Ceilings"},
    {"Usage", "GET /usage",
     REPORT "timezone:string?,period:Days,previous:Days,by:string,currency?:string,total:Group,"
            "rows:Group[]"},
    {"Days", "", "from:string,to:string"},
    {"Group", "", PRICED "name?:string?,categories:Category[]"},
    {"Category", "",
     PRICED "category:string,unit:string,part_of:string?,usage:number,previous_usage:number,"
            "usage_trend:number?"},

    {"Jobs", "GET /jobs", REPORT "jobs:Job[]"},
    {"OneJob", "GET /jobs/{job}", REPORT "job:Job"},
    {"Job", "",
     "id:integer,label:string,name:string?,user:string,tenant:string?,account:string?,"
     "cluster:string,local:boolean,partition:string?,state:string,reason:string?,why:string?,"
     "submitted:integer?,started:integer?,ended:integer?,limit_minutes:integer?,nodes:string?,"
     "resources:Resources,output:string?,spec:string?,role:string?,kind:string?,used:JobUse?"},
    {"JobUse", "", "millicpus:integer?,memory_mib:integer?,gpu_percent:integer?"},
    {"Output", "GET /jobs/{job}/output",
     REPORT "job:string,path:string,text:string,bytes:integer,cut:boolean"},
    {"Done", "POST /jobs/{job}/stop,POST /jobs/{job}/start", REPORT "job:string,done:string"},

    {"Audit", "GET /audit", "events:Event[]"},
    {"Event", "",
     EVENT "id:integer,time:integer,actor:string,run_as:string,command:string,reason:string"},
    {"Overlay", "GET /overlay", "digest:string,changes:Change[],waiting:Step[]"},
    {"Change", "",
     "path:string[],value:Value,remove:boolean,level:string,by:string?,time:string?,hides:string?,"
     "not_in_force:string?,waiting:string?"},
    {"Plan", "POST /overlay,POST /tenants/{tenant}/members,DELETE /tenants/{tenant}/members/{user}",
     NOTED "changes:Step[],digest:string?,trouble:string?"},
    {"Step", "", EVENT "status:string,cause?:string?"},
    {"Settings", "GET /settings", SETTINGS "volume_roots:string[],examples:Entries,node?:Entries"},
    {"TenantSettings", "GET /tenants/{tenant}/settings",
     SETTINGS "platform:Entries,defaults:Entries,specs:string[],templates:Template[],"
              "limit_keys:LimitKey[],resolved:Resolved"},
    {"Resolved", "", "tenant:Inheritance,roles:Inheritance{},members:Inheritance{}"},
    {"Inheritance", "", "inherited:Entries,platform:Entries,in_force:Entries"},
    {"LimitKeys", "GET /limit-keys", "limit_keys:LimitKey[]"},
    {"LimitKey", "", "name:string,form:string,title:string,description:string"},
    {"Template", "",
     "name:string,title:string?,description:string?,type:string,variables:Variable[]"},
};

static bool cut_ending(struct span *text, const char *ending)
{
    size_t length = strlen(ending);
    bool has =
        text->length >= length && memcmp(text->text + text->length - length, ending, length) == 0;

    text->length -= has ? length : 0;
    return has;
}

static json_t *schema_of(struct span type)
{
    const char *bar = memchr(type.text, '|', type.length);

    if (cut_ending(&type, "?"))
        return pack("{s[o {ss}]}", "anyOf", schema_of(type), "type", "null");
    if (bar) {
        size_t first = (size_t)(bar - type.text);
        return pack("{s[oo]}", "anyOf", schema_of((struct span){type.text, first}),
                    schema_of((struct span){bar + 1, type.length - first - 1}));
    }
    if (cut_ending(&type, "{}"))
        return pack("{ss so}", "type", "object", "additionalProperties", schema_of(type));
    if (cut_ending(&type, "[]"))
        return pack("{ss so}", "type", "array", "items", schema_of(type));
    if (isupper((unsigned char)*type.text))
        return pack("{so}", "$ref", say("#/components/schemas/%.*s", (int)type.length, type.text));
    return pack("{ss%}", "type", type.text, type.length);
}

static void add_field(json_t *schema, struct span field)
{
    size_t colon = strcspn(field.text, ":");
    struct span name = {field.text, colon};
    bool optional = cut_ending(&name, "?");
    json_auto_t *key = pack("s%", name.text, name.length);

    put(object_in(schema, "properties"), json_string_value(key),
        schema_of((struct span){field.text + colon + 1, field.length - colon - 1}));
    if (!optional)
        append(array_in(schema, "required"), json_incref(key));
}

json_t *answer_schemas(void)
{
    json_t *schemas = pack("{}");

    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const char *fields = shapes[i].fields;
        bool has_fields = strchr(fields, ':');
        json_t *schema =
            put(schemas, shapes[i].name, schema_of(span_of(has_fields ? "object" : fields)));
        for (struct span field; has_fields && list_take(&fields, &field);)
            add_field(schema, field);
        if (*shapes[i].routes)
            add_field(schema, span_of(FAULT));
    }
    return schemas;
}

const char *answer_of(const struct route *route)
{
    const char *name = textf("%s %s", route->method, route->path);

    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const char *routes = shapes[i].routes;
        for (struct span one; list_take(&routes, &one);)
            if (span_is(one, name))
                return shapes[i].name;
    }
    return NULL;
}
