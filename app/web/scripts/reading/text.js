const MOST_BYTES = 64 * 2 ** 20;
const TOO_LARGE = "this file is too large for the page; use `samestory dedup`, which has no limit";

/** The file's text with `\n` line ends, whatever compressed and encoded it. */
export async function textOf(file) {
  if (file.size > MOST_BYTES) throw new Error(TOO_LARGE);
  let bytes = new Uint8Array(await file.arrayBuffer());
  if (startsWith(bytes, 0x1f, 0x8b)) bytes = await gunzipped(file);
  if (startsWith(bytes, 0x50, 0x4b, 3, 4)) {
    throw new Error(
      "the page does not read workbooks or zip files; save it as CSV, or use `samestory dedup`",
    );
  }
  const text = decoded(bytes);
  if (text.includes("\0\0")) throw new Error("this is not a text file");
  return text.replace(/\r\n?/g, "\n").replaceAll("\n\ufeff", "\n");
}

const startsWith = (bytes, ...start) => start.every((byte, index) => bytes[index] === byte);

async function gunzipped(file) {
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks = [];
  for (let size = 0; size <= MOST_BYTES; size += chunks.at(-1).length) {
    const { value, done } = await reader.read().catch(() => {
      throw new Error("this is a damaged or incomplete gzip file");
    });
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
  }
  throw new Error(TOO_LARGE);
}

function decoded(bytes) {
  // Without a byte-order mark, UTF-16 shows in the zero byte beside a Latin letter.
  if (startsWith(bytes, 0xff, 0xfe) || bytes[1] === 0) return new TextDecoder("utf-16le").decode(bytes);
  if (startsWith(bytes, 0xfe, 0xff) || bytes[0] === 0) return new TextDecoder("utf-16be").decode(bytes);
  const windows = new TextDecoder("windows-1252");
  const whole = asUtf8(bytes);
  if (whole !== null) return whole;
  // Line by line, since joined files may mix the two.
  const lines = [];
  for (let start = 0, end; start < bytes.length; start = end) {
    end = bytes.indexOf(0x0a, start) + 1 || bytes.length;
    lines.push(asUtf8(bytes.subarray(start, end)) ?? windows.decode(bytes.subarray(start, end)));
  }
  return lines.join("");
}

function asUtf8(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}
