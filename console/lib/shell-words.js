/** As a POSIX shell must be given them, to pass on exactly these words. A leading ~/ is left to it. @param {string[]} words */
export function shellWords(words) {
  const quote = (/** @type {string} */ text) =>
    /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  return words.map((word) => {
    const lead = /^(--[a-z-]+=|~[\w.-]*\/(?=.))/.exec(word)?.[0] ?? "";
    return lead + quote(word.slice(lead.length));
  });
}

/** The words of a line, with quotes and backslashes as in a shell. An open quote runs to the end. @param {string} line */
export function splitWords(line) {
  const part = /'([^']*)'?|"((?:\\.|[^"\\])*)"?|\\(.?)|([^\s'"\\]+)/g;
  return (line.match(new RegExp(`(?:${part.source})+`, "g")) ?? []).map((word) =>
    word.replace(
      part,
      (_, single, double, escaped, plain) =>
        single ?? double?.replace(/\\([$`"\\])/g, "$1") ?? escaped ?? plain,
    ),
  );
}
