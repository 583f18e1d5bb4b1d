// The form that gives sbatch's options.

import { fill, h } from "../lib/dom.js";
import { resources } from "../lib/format.js";
import { splitWords } from "../lib/shell-words.js";
import { textAt } from "../lib/values.js";
import { record, showField } from "../parts/field-groups.js";
import { flag, select, text } from "../parts/fields.js";
import { variableField } from "../parts/variable.js";

/** @import { Allowance, Spec, Volume } from "../types.js" */
/** @import { Choice } from "../parts/filters.js" */

/** @param {Spec} spec @returns {Choice} */
function specChoice({ name, cpus, memory_mib: memory, gres }) {
  return [name, `${name}: ${resources({ cpus: cpus ?? 0, memory: memory ?? 0, ...gres })}`];
}

/** @param {Volume} volume */
function volumeField({ name, description, target, always, variables }) {
  const wanted = flag(name, String(always));
  const values = record(
    Object.fromEntries(
      variables
        .filter((it) => it.set_by === "user")
        .map((it) => [it.name, variableField(it, "", it.value)]),
    ),
  );
  const adapt = () => showField(values, wanted.read() !== undefined);
  wanted.node.addEventListener("change", adapt);
  wanted.node.querySelector("input")?.toggleAttribute("disabled", always);
  adapt();
  return {
    node: h(
      "div",
      { class: "volume" },
      wanted.node,
      h("p", { class: "detail" }, description ?? `On ${target}`, always && ". Every job gets it."),
      values.node,
    ),
    words() {
      const given = Object.entries(values.read() ?? {}).map(
        ([key, value]) => `${key}=${textAt(value)}`,
      );
      return wanted.read() && (given.length || !always)
        ? [`--volume=${[name, ...given].join(",")}`]
        : [];
    },
  };
}

/** @param {Allowance} me @param {Spec[]} specs @param {Volume[]} volumes @param {string | undefined} firstSpec */
export function jobOptions(me, specs, volumes, firstSpec) {
  const accounts = me.tenants.flatMap((tenant) =>
    tenant.accounts.map((it) => ({ ...it, tenant: tenant.name })),
  );
  const usual = (accounts.find((it) => it.default) ?? accounts[0])?.name;
  const account = accounts.length
    ? select(
        "Account",
        usual,
        accounts.map(({ name, tenant }) => [name, name === tenant ? name : `${name} (${tenant})`]),
      )
    : text("Account", "");
  const script = text("Script", "job.sh", {
    required: true,
    hint: "With its arguments, as in a shell",
  });
  // The keys are sbatch's options.
  const job = record({
    "job-name": text("Job name", ""),
    account,
    partition: text("Partition", "", {
      suggestions: [...new Set(me.tenants.flatMap((it) => it.partitions ?? []))],
    }),
    time: text("Time limit", "", { hint: "Minutes, HH:MM:SS or DAYS-HH" }),
    "tenant-priority": select("Priority", "", [["", "Default"], ..."123456789"], {
      hint: "Greater runs sooner",
    }),
    qos: text("QOS", ""),
  });
  const spec = select("Spec", firstSpec, [["", "None: choose a size"], ...specs.map(specChoice)], {
    wide: true,
  });
  const size = record({
    nodes: text("Nodes", ""),
    "cpus-per-task": text("CPUs per task", ""),
    mem: text("Memory per node", "", { hint: "Such as 16G" }),
    gpus: text("GPUs", "", { hint: "Such as 2 or a100:2" }),
  });
  const mountList = h("div", { class: "stack" });
  const mountGroup = h("fieldset", { class: "group" }, h("legend", {}, "Volumes"), mountList);
  /** @type {ReturnType<typeof volumeField>[]} */
  let mounts = [];

  function offerVolumes() {
    const tenant = accounts.find((it) => it.name === account.read())?.tenant;
    mounts = volumes.filter((it) => it.tenant === tenant).map(volumeField);
    fill(
      mountList,
      mounts.map((it) => it.node),
    );
    mountGroup.hidden = !mounts.length;
  }
  const offerSize = () => showField(size, !spec.read());
  account.node.addEventListener("input", offerVolumes);
  spec.node.addEventListener("input", offerSize);
  offerVolumes();
  offerSize();

  return {
    nodes: [
      job.node,
      h(
        "fieldset",
        { class: "group" },
        h("legend", {}, "Size"),
        h("div", { class: "stack" }, spec.node, size.node),
      ),
      mountGroup,
      script.node,
    ],
    options: () => [
      ...Object.entries({
        ...job.read(),
        ...(spec.read() ? { spec: spec.read() } : size.read()),
      }).map(([key, value]) => `--${key}=${textAt(value)}`),
      ...mounts.flatMap((it) => it.words()),
    ],
    script: () =>
      splitWords(script.read() ?? "job.sh").map((word, at) =>
        at ? word : word.replace(/^-/, "./-"),
      ),
  };
}
