/** As a POSIX shell must be given them, to pass on exactly these words. @param {string[]} words */
export function shellWords(words) {
  const quote = (/** @type {string} */ text) =>
    /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  return words.map((word) => {
    const option = /^--[a-z-]+=/.exec(word)?.[0] ?? "";
    return option + quote(word.slice(option.length));
  });
}
