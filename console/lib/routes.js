// The routes that the console uses. /api/v1/openapi.json describes them.

import { call, change, send } from "./service.js";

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

/** @type {(id: number, query: Query) => Promise<T.Output>} */
export const readOutput = (id, query) => call("GET", ["jobs", id, "output"], { query });

/** As much as the service gives at a time. @type {(id: number, query: Query) => Promise<Blob>} */
export const readOutputPart = async (id, query) =>
  (await send("GET", ["jobs", id, "output", "download"], { query })).blob();

/** @type {(id: string, verb: "stop" | "start" | "cancel", reason: string) => Promise<T.Done>} */
export const controlJob = (id, verb, reason) =>
  call("POST", ["jobs", id, verb], { body: { reason } });

/** @type {(query?: Query) => Promise<T.Specs>} */
export const readSpecs = (query) => call("GET", ["specs"], { query });

/** @type {() => Promise<T.Volumes>} */
export const readVolumes = () => call("GET", ["volumes"]);

/** @type {() => Promise<T.Allowance>} */
export const readAllowance = () => call("GET", ["me"]);

/** @type {(options: string[]) => Promise<T.Verdict>} */
export const explain = (options) =>
  call("POST", ["explain"], { body: { options, script: "#!/bin/sh\n" } });

/** @type {(query: Query) => Promise<T.Audit>} */
export const readAudit = (query) => call("GET", ["audit"], { query });

/** @type {(query?: Query) => Promise<T.Settings>} */
export const readSiteSettings = (query) => call("GET", ["settings"], { query });

/** @type {(name: string) => Promise<T.TenantSettings>} */
export const readTenantSettings = (name) => call("GET", ["tenants", name, "settings"]);

/** @type {(query?: Query) => Promise<T.Overlay>} */
export const readOverlay = (query) => call("GET", ["overlay"], { query });

/** @type {(body: {changes: T.Edit[], digest: string, until?: string} & T.Consent) => Promise<T.Plan>} */
export const changePolicy = (body) => change("POST", ["overlay"], body);

/** @type {(body: T.Entries | T.Consent) => Promise<T.Plan>} */
export const addTenant = (body) => change("POST", ["tenants"], body);

/** @type {(tenant: string, body: T.Entries | T.Consent) => Promise<T.Plan>} */
export const addProject = (tenant, body) => change("POST", ["tenants", tenant, "projects"], body);

/** @type {() => Promise<T.Requests>} */
export const readRequests = () => call("GET", ["requests"]);

/** @type {(kind: string, body: T.Entries) => Promise<T.Booked>} */
export const askFor = (kind, body) => change("POST", ["requests", kind], body);

/** @type {(id: number, body: T.Entries | T.Consent) => Promise<T.Plan>} */
export const grantRequest = (id, body) => change("POST", ["requests", id, "grant"], body);

/** @type {(id: number, reason?: string) => Promise<T.Booked>} */
export const declineRequest = (id, reason) =>
  change("POST", ["requests", id, "decline"], { reason });

/** @type {(id: number) => Promise<T.Booked>} */
export const withdrawRequest = (id) => change("DELETE", ["requests", id], {});

/** @type {() => Promise<T.Budgets>} */
export const readBudgets = () => call("GET", ["budgets"]);

/** @type {(query: Query) => Promise<T.Lending>} */
export const readLending = (query) => call("GET", ["lending"], { query });

/** @type {() => Promise<T.Endings>} */
export const readEndings = () => call("GET", ["endings"]);

/** @type {(query: Query) => Promise<T.Waste>} */
export const readWaste = (query) => call("GET", ["waste"], { query });

/** @type {(query: Query) => Promise<T.Invoice>} */
export const readInvoices = (query) => call("GET", ["invoices"], { query });

/** @type {(name: string, query: Query) => Promise<T.Invoice>} */
export const readInvoice = (name, query) => call("GET", ["tenants", name, "invoice"], { query });

/** @type {(name: string, body: {amount?: string, reason?: string}) => Promise<T.Correction>} */
export const correctInvoice = (name, body) =>
  change("POST", ["tenants", name, "corrections"], body);

/** @type {(name: string, body: {amount?: string, user?: string, reason?: string}) => Promise<T.Plan>} */
export const creditProject = (name, body) => change("POST", ["projects", name, "credits"], body);
