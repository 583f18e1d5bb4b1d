// Asking for more, and answering.

import { fill, h } from "../lib/dom.js";
import { amount, resourceName, unitName } from "../lib/format.js";
import {
  askFor,
  declineRequest,
  grantRequest,
  readAllowance,
  readTenants,
  withdrawRequest,
} from "../lib/routes.js";
import { openDialog, reasonField } from "../parts/dialog.js";
import { record } from "../parts/field-groups.js";
import { select, text } from "../parts/fields.js";
import { planDialog } from "./plan-dialog.js";

/** @import { Entries, Membership, Request, Tenant } from "../types.js" */
/** @typedef {{title: string, kind: string, about: Entries, hint: string, example?: string}} Wish */

const UNTIL_HINT = "Its last day, as 2027-06-30, or 14d";

/** All that a member can ask more of. @param {Membership} own @param {Tenant | undefined} tenant @returns {Wish[]} */
function wishesIn({ name, accounts, limits }, tenant) {
  const quotas = Object.entries(tenant?.quota ?? {}).filter(([, most]) => typeof most === "number");
  return [
    ...quotas.map(([resource, most]) => ({
      title: `The quota of ${name}: ${resourceName(resource)}`,
      kind: "quota",
      about: { tenant: name, resource },
      hint: `It is ${amount(resource, most)} now`,
      example: resource === "memory" ? "400G" : undefined,
    })),
    ...accounts
      .filter((it) => it.unit && tenant?.projects.includes(it.name))
      .map((it) => ({
        title: `The budget of ${it.name}`,
        kind: "budget",
        about: { project: it.name },
        hint: `In ${unitName(it.unit)}, with what is used`,
      })),
    ...(limits.some((it) => it.key === "max_time")
      ? [
          {
            title: `The longest time of my jobs in ${name}`,
            kind: "time",
            about: { tenant: name },
            hint: "Such as 3d",
            example: "3d",
          },
        ]
      : []),
  ];
}

/** @param {string} title @param {HTMLElement[]} nodes @param {() => [kind: string, body: Entries]} read */
function askDialog(title, nodes, read) {
  const dialog = openDialog(title);
  const reason = reasonField("", "Whoever decides reads it");
  dialog.show({
    body: [nodes, reason.node],
    verb: "Ask",
    async submit() {
      const [kind, body] = read();
      const { request } = await askFor(kind, { ...body, reason: reason.read() ?? "" });
      dialog.finish(`Request ${request} is open.`);
    },
  });
}

export async function askForMore() {
  const [me, { tenants }] = await Promise.all([readAllowance(), readTenants()]);
  const wishes = me.tenants.flatMap((own) =>
    wishesIn(
      own,
      tenants.find((it) => it.name === own.name),
    ),
  );
  const first = wishes[0];
  if (!first) throw new Error("no quota, budget or time limit holds for you");
  const which = select(
    "What",
    "0",
    wishes.map((it, at) => [String(at), it.title]),
    { wide: true },
  );
  const chosen = () => wishes[Number(which.read())] ?? first;
  const totalField = () => text("New total", "", { ...chosen(), required: true });
  const until = text("Until", "", { required: true, hint: UNTIL_HINT });
  let total = totalField();
  const fields = h("div", { class: "fields" }, total.node, until.node);

  which.node.addEventListener("change", () =>
    fill(fields, (total = totalField()).node, until.node),
  );
  askDialog("Ask for more", [which.node, fields], () => [
    chosen().kind,
    { ...chosen().about, amount: total.read() ?? "", until: until.read() ?? "" },
  ]);
}

export function askToJoin() {
  const field = record({
    name: text("Tenant", "", { required: true, hint: "Its name, as its people know it" }),
    until: text("Until", "", { hint: "For a visit: its last day" }),
  });
  askDialog("Ask to join a tenant", [field.node], () => ["join", field.read() ?? {}]);
}

/** @param {Request} request */
function quoted({ user, what, reason }) {
  return h("p", {}, `${user} asks for ${what}: `, h("q", {}, h("bdi", {}, reason)));
}

/** It begins with the plan for what is asked. @param {Request} request */
export function grant(request) {
  const field = record({
    amount: request.amount !== null && text("New total", "", { placeholder: request.amount }),
    until: text("Until", "", { placeholder: request.until ?? "", hint: UNTIL_HINT }),
  });
  planDialog({
    title: `Grant request ${request.id}`,
    form: [quoted(request), field.node],
    lead: quoted(request),
    usualReason: `as request ${request.id} asks`,
    prepare() {
      const terms = field.read();
      return (consent) => grantRequest(request.id, { ...terms, ...consent });
    },
  });
}

/** @param {Request} request */
export function decline(request) {
  const dialog = openDialog(`Decline request ${request.id}`);
  const reason = reasonField("", `${request.user} reads it`);
  dialog.show({
    body: [quoted(request), reason.node],
    verb: "Confirm",
    danger: true,
    async submit() {
      await declineRequest(request.id, reason.read());
      dialog.finish(`Request ${request.id} is declined.`);
    },
  });
}

/** @param {Request} request */
export function withdraw(request) {
  const dialog = openDialog(`Withdraw request ${request.id}`);
  dialog.show({
    body: quoted(request),
    verb: "Confirm",
    danger: true,
    async submit() {
      await withdrawRequest(request.id);
      dialog.finish(`Request ${request.id} is withdrawn.`);
    },
  });
}
