// Each bundle and each code cache ends in a checksum of itself. V8 does not check a cache's content,
// and aborts the process on a damaged one.
const fs = require('node:fs');
const { crc32 } = require('node:zlib');

/** @param {Uint8Array} bytes */
function checksumOf(bytes) {
  return crc32(bytes).toString(16).padStart(8, '0');
}

/**
 * A comment, so that Node can still load a bundle by itself.
 * @param {string} checksum
 */
const lastLine = (checksum) => `\n// crc32 ${checksum}\n`;
const LAST_LINE_BYTES = lastLine('00000000').length;

/** @param {Uint8Array} bytes */
function withChecksum(bytes) {
  return Buffer.concat([bytes, Buffer.from(lastLine(checksumOf(bytes)))]);
}

/**
 * Nothing, if the file is missing, unreadable, cut short or damaged.
 * @param {string} file
 */
function readIntact(file) {
  let bytes;
  try {
    bytes = fs.readFileSync(file);
  } catch {
    return undefined;
  }
  const content = bytes.subarray(0, -LAST_LINE_BYTES);
  const checksum = checksumOf(content);
  const isIntact = bytes.toString('latin1', content.length) === lastLine(checksum);
  return isIntact ? { content, checksum } : undefined;
}

module.exports = { checksumOf, readIntact, withChecksum };
