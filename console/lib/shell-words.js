/** One line that a POSIX shell splits into exactly these words. @param {string[]} words */
export function shellLine(words) {
  const quote = (/** @type {string} */ text) =>
    /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  return words
    .map((word) => {
      const option = /^--[a-z-]+=/.exec(word)?.[0] ?? "";
      return option + quote(word.slice(option.length));
    })
    .join(" ");
}
