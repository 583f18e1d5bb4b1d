// The routes that the console uses. /api/v1/openapi.json describes them.

import { call, send } from "./service.js";

/** @import * as T from "../types.js" */
/** @import { Query } from "./place.js" */

/** @type {() => Promise<T.Caller>} */
export const readCaller = () => call("GET", ["caller"]);

/** @type {(query: Query) => Promise<T.Overview>} */
export const readOverview = (query) => call("GET", ["overview"], { query });

/** @type {() => Promise<T.Clusters>} */
export const readClusters = () => call("GET", ["clusters"]);

/** @type {() => Promise<T.Tenants>} */
export const readTenants = () => call("GET", ["tenants"]);

/** @type {(name: string) => Promise<T.OneTenant>} */
export const readTenant = (name) => call("GET", ["tenants", name]);

/** @type {(query: Query) => Promise<T.Usage>} */
export const readUsage = (query) => call("GET", ["usage"], { query });

/** @type {() => Promise<T.Nodes>} */
export const readNodes = () => call("GET", ["nodes"]);

/** @type {(name: string, query: Query) => Promise<T.OneNode>} */
export const readNode = (name, query) => call("GET", ["nodes", name], { query });

/** @type {(query: Query) => Promise<T.Jobs>} */
export const readJobs = (query) => call("GET", ["jobs"], { query });

/** @type {(id: string, query: Query) => Promise<T.OneJob>} */
export const readJob = (id, query) => call("GET", ["jobs", id], { query });

/** @type {(id: number, lines: number | string) => Promise<T.Output>} */
export const readOutput = (id, lines) => call("GET", ["jobs", id, "output"], { query: { lines } });

/** As much as the service gives at a time. @type {(id: number, offset: number) => Promise<Blob>} */
export const readOutputPart = async (id, offset) =>
  (await send("GET", ["jobs", id, "output", "download"], { query: { offset } })).blob();

/** @type {(id: string, verb: "stop" | "start", reason: string) => Promise<T.Done>} */
export const controlJob = (id, verb, reason) =>
  call("POST", ["jobs", id, verb], { body: { reason } });

/** @type {(query?: Query) => Promise<T.Specs>} */
export const readSpecs = (query) => call("GET", ["specs"], { query });

/** @type {() => Promise<T.Volumes>} */
export const readVolumes = () => call("GET", ["volumes"]);

/** @type {() => Promise<T.Allowance>} */
export const readAllowance = () => call("GET", ["me"]);

/** @type {(options: string[]) => Promise<T.Verdict>} */
export const explain = (options) => call("POST", ["explain"], { body: { options } });

/** @type {(query: Query) => Promise<T.Audit>} */
export const readAudit = (query) => call("GET", ["audit"], { query });

/** @type {(query?: Query) => Promise<T.Settings>} */
export const readSiteSettings = (query) => call("GET", ["settings"], { query });

/** @type {(name: string) => Promise<T.TenantSettings>} */
export const readTenantSettings = (name) => call("GET", ["tenants", name, "settings"]);

/** @type {() => Promise<T.Overlay>} */
export const readOverlay = () => call("GET", ["overlay"]);

/** @type {(body: {changes: T.Edit[], digest: string, until?: string, reason?: string, dry_run?: boolean}) => Promise<T.Plan>} */
export const changePolicy = (body) => call("POST", ["overlay"], { body });

/** @type {(query: Query) => Promise<T.Waste>} */
export const readWaste = (query) => call("GET", ["waste"], { query });

/** @type {(query: Query) => Promise<T.Invoice>} */
export const readInvoices = (query) => call("GET", ["invoices"], { query });

/** @type {(name: string, query: Query) => Promise<T.Invoice>} */
export const readInvoice = (name, query) => call("GET", ["tenants", name, "invoice"], { query });

/** @type {(name: string, body: {amount?: string, reason?: string}) => Promise<T.Correction>} */
export const correctInvoice = (name, body) =>
  call("POST", ["tenants", name, "corrections"], { body });

/** @type {(name: string, body: {amount?: string, user?: string, reason?: string}) => Promise<T.Plan>} */
export const creditProject = (name, body) => call("POST", ["projects", name, "credits"], { body });
