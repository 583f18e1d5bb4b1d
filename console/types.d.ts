// The service's answers, as far as the console reads them. Times are seconds since the epoch.

export type Resources = Record<string, number>;
export type Ceilings = Record<string, number | string>;
export interface Noted {
  notes?: string[];
}

export interface Caller {
  user: string;
  platform_admin: boolean;
  tenants: { name: string; role: string }[];
}

/** What a page is given. `name` is the step of its path that names a tenant, node or job. */
export interface View {
  caller: Caller;
  name: string;
  query: Record<string, string | undefined>;
}
export type Page = (view: View) => Promise<import("./lib/dom.js").Child>;

export interface Capacity {
  resource: string;
  total: number;
  down: number;
  allocated: number;
  used: number | null;
}
export interface Sum {
  name: string | null;
  nodes_up: number;
  nodes_down: number;
  running_jobs: number;
  pending_jobs: number;
  resources: Capacity[];
}
export interface Overview extends Noted {
  by: string;
  total: Sum;
  rows: Sum[];
}

export interface Cluster {
  name: string;
  title: string | null;
  region: string | null;
  zone: string | null;
  owner: string | null;
  local: boolean;
  reachable: boolean;
  nodes_up: number | null;
  nodes_down: number | null;
}

export interface Load {
  running_jobs: number;
  pending_jobs: number;
  in_use: Resources;
}
export interface Account extends Load {
  name: string;
  title: string | null;
  quota: Ceilings;
}
export interface Tenant extends Account {
  id: string;
  suspended: boolean;
  members: number;
  service_accounts: number;
  administrators: { user: string; email: string | null }[];
  projects: string[];
}
export interface Balance {
  state: string;
  granted: number;
  used: number;
  reserved: number;
  left: number;
  last_day: string;
}
export interface Project extends Account {
  allocation: string | null;
  balance: Balance | null;
}
export interface User extends Load {
  user: string;
  role: string;
  email: string | null;
  service_account: boolean;
  group: string | null;
  limit: Ceilings;
}
export interface StoredVolume {
  name: string;
  template: string;
  type: string;
  always: boolean;
  read_only: boolean;
  metered_as: string | null;
  stored_mib: number | null;
}
export interface TenantInFull extends Noted {
  tenant: Tenant;
  users: User[];
  projects: Project[];
  volumes: StoredVolume[];
}

/** Money is decimal text, and is absent on a site without prices. */
export interface Priced {
  cost?: string;
  previous_cost?: string;
  cost_trend?: number | null;
}
export interface Category extends Priced {
  category: string;
  unit: string;
  part_of: string | null;
  usage: number;
  previous_usage: number;
  usage_trend: number | null;
}
export interface Group extends Priced {
  name?: string | null;
  categories: Category[];
}
export interface Days {
  from: string;
  to: string;
}
export interface Usage extends Noted {
  by: string;
  period: Days;
  previous: Days;
  currency?: string;
  total: Group;
  rows: Group[];
}

export interface ComputeNode {
  name: string;
  cluster: string;
  state: string;
  up: boolean;
  reason: string | null;
  partitions: string[];
  features: string[];
  architecture: string | null;
  sockets: number;
  cores_per_socket: number;
  threads_per_core: number;
  load: number | null;
  total: Resources;
  allocated: Resources;
  used: Record<string, number | null>;
  gpus: {
    model: string | null;
    percent: number | null;
    memory_mib: number | null;
    memory_total_mib: number | null;
  }[];
  gpu_models: string[];
  tags: string[];
  owner: string | null;
  owner_user: string | null;
  running_jobs: number;
  past_jobs: number | null;
}

export interface Job {
  id: number;
  label: string;
  name: string | null;
  user: string;
  tenant: string | null;
  account: string | null;
  cluster: string;
  partition: string | null;
  state: string;
  reason: string | null;
  why: string | null;
  submitted: number | null;
  started: number | null;
  ended: number | null;
  limit_minutes: number | null;
  nodes: string | null;
  local: boolean;
  resources: Resources;
  output: string | null;
  spec: string | null;
  role: string | null;
  kind: string | null;
  used: { millicpus: number | null; memory_mib: number | null; gpu_percent: number | null } | null;
}
export interface Output {
  text: string;
  path: string;
  bytes: number;
  cut: boolean;
}

export interface Spec {
  name: string;
  description: string | null;
  nodes: number;
  cpus: number | null;
  memory_mib: number | null;
  gres: Resources;
  kinds: string[];
  tenants: string[];
  enabled: boolean;
  usable: boolean;
}

export interface Variable {
  name: string;
  title: string | null;
  description: string | null;
  set_by: string;
  required: boolean;
  allowed: string | null;
  choices: string[];
  under: string[];
}
export interface Volume {
  name: string;
  tenant: string;
  type: string;
  description: string | null;
  target: string;
  always: boolean;
  read_only: boolean;
  variables: (Variable & { value: string | null })[];
}

export interface Limit {
  key: string;
  resource: string | null;
  partition: string | null;
  qos: string | null;
  value: number | string | boolean | string[];
  unit: string | null;
  set_by: string;
}
export interface Membership {
  name: string;
  title: string | null;
  role: string;
  suspended: boolean;
  partitions: string[] | null;
  limits: Limit[];
  accounts: {
    name: string;
    title: string | null;
    default: boolean;
    allocation: string | null;
    left_su: number | null;
    last_day: string | null;
  }[];
  quotas: {
    account: string;
    shared_by: string;
    resource: string;
    limit: number;
    used: number | null;
  }[];
}
export interface Allowance extends Noted {
  mode: string;
  exempt: boolean;
  tenants: Membership[];
  outsider_limits: Limit[] | null;
  contact: string | null;
}

export interface Verdict extends Noted {
  admitted: boolean;
  slurm: {
    takes: boolean;
    reasons: string[];
    start: number | null;
    nodes: string | null;
    partition: string | null;
  } | null;
  components: {
    tenant: string | null;
    account: string | null;
    role: string | null;
    messages: { kind: string; rule: string; message: string }[];
    changes: { field: string; from: string; to: string }[];
  }[];
}

export interface AuditEvent {
  id: number;
  time: number;
  actor: string;
  reason: string;
  event: string;
  tenant: string | null;
  summary: string;
}

/** A part of the policy, in which every scalar is text. */
export type Value = string | Value[] | Entries;
export interface Entries {
  [key: string]: Value | undefined;
}

export interface Laid {
  path: string[];
  value: Value | null;
  remove: boolean;
  level: string;
  by: string | null;
  time: string | null;
  hides: string | null;
  not_in_force: string | null;
  waiting: string | null;
}
export interface Settings {
  digest: string;
  values: Entries;
  changes: Laid[];
}
export interface SiteSettings extends Settings {
  volume_roots: string[];
  examples: Entries;
  node?: Entries;
}
export interface Template {
  name: string;
  title: string | null;
  description: string | null;
  type: string;
  variables: (Variable & { default: string | null })[];
}
export interface TenantSettings extends Settings {
  platform: Entries;
  defaults: Entries;
  specs: string[];
  templates: Template[];
}

export interface Change {
  action: "set" | "remove" | "drop";
  path: string[];
  value?: Value;
  /** What a whole entry was, for the plan. It is not sent. */
  was?: Value;
}
export interface Plan extends Noted {
  changes: { event: string; summary: string; status: string }[];
  trouble: string | null;
}
