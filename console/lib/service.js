// Requests to the service, and the login. The token is no cookie, so no other page can send it.

import { pathTo } from "./place.js";

/** @import { NewLogin } from "../types.js" */
/** @import { Query } from "./place.js" */

export const TOKEN_KEY = "stenant-token";

/** @type {string | undefined} */
let fault;

export class ServiceError extends Error {
  /** @param {number} status HTTP's, or 0 if there was no answer @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error @param {number} status */
export function hasStatus(error, status) {
  return error instanceof ServiceError && error.status === status;
}

/** @typedef {{query?: Query, body?: object, token?: string | null, key?: string}} Request */

/** A response that is no success is thrown. @param {string} method @param {(string | number)[]} steps @param {Request} [request] */
export async function send(
  method,
  steps,
  { query, body, key, token = localStorage.getItem(TOKEN_KEY) } = {},
) {
  if (!token) throw new ServiceError(401, "you are not logged in");
  const response = await fetch(`api/v1${pathTo(steps, query)}`, {
    method,
    headers: {
      Authorization: `Bearer ${token}`,
      ...(key && { "Idempotency-Key": key }),
      ...(body && { "Content-Type": "application/json" }),
    },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new ServiceError(0, "the service cannot be reached");
  });
  if (!response.ok) throw new ServiceError(response.status, (await jsonOf(response)).error);
  return response;
}

/** @param {Response} response */
function jsonOf(response) {
  return response.json().catch(() => {
    throw new ServiceError(
      response.status,
      `the service's answer (${response.status}) cannot be read`,
    );
  });
}

/**
 * @template Answer
 * @param {string} method @param {(string | number)[]} steps @param {Request} [request]
 * @returns {Promise<Answer>}
 */
export async function call(method, steps, request) {
  const answer = await jsonOf(await send(method, steps, request));
  fault = answer.policy_fault;
  return answer;
}

/** The keys of the changes that may have been made, though no answer said so. @type {Map<string, string>} */
const unanswered = new Map();

/**
 * Sent again, a change has the same key, and the service then answers 412 if it has been made.
 * @template Answer
 * @param {string} method @param {(string | number)[]} steps @param {object} body
 * @returns {Promise<Answer>}
 */
export async function change(method, steps, body) {
  if ("dry_run" in body) return call(method, steps, { body });
  const what = JSON.stringify([method, steps, { ...body, reason: null, digest: null }]);
  const key = unanswered.get(what) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  unanswered.delete(what);
  try {
    return await call(method, steps, { body, key });
  } catch (error) {
    if (!(error instanceof ServiceError) || (error.status >= 400 && error.status < 500))
      throw error;
    unanswered.set(what, key);
    if (error.status === 503) throw error;
    throw new ServiceError(
      error.status,
      "no answer came, so it is not known whether that was done. Send it again: it is never done twice",
    );
  }
}

/** The first fault in the policy's files, as of the latest answer. */
export function policyFault() {
  return fault;
}

/**
 * For what a page can do without: the error stands in for the answer.
 * @template Answer
 * @param {Promise<Answer>} request
 * @returns {Promise<Answer | Error>}
 */
export function optional(request) {
  return request.catch((error) => {
    if (error instanceof ServiceError && error.status !== 401) return error;
    throw error;
  });
}

export function isLoggedIn() {
  return localStorage.getItem(TOKEN_KEY) !== null;
}

/** @param {string} secret of a link from `stenant login` */
export async function logIn(secret) {
  if (!/^[\w.~-]+$/.test(secret)) throw new ServiceError(401, "this link is damaged");
  /** @type {Required<NewLogin>} */
  const session = await call("POST", ["session"], { token: secret });
  localStorage.setItem(TOKEN_KEY, session.token);
}

export function forgetLogin() {
  localStorage.removeItem(TOKEN_KEY);
}

/** This browser forgets the login even if the service cannot be told. */
export async function logOut() {
  await call("DELETE", ["session"]).finally(forgetLogin);
}
