// SHA-256 and ChaCha20, written out because a file opened from a mail app may have no crypto.subtle.
/* exported hashOf, diceOf, unhidden */
"use strict";

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 80; n++) {
  if (PRIMES.every((prime) => n % prime !== 0)) PRIMES.push(n);
}

/** The first 32 bits after the point. @param {number} root */
const fraction = (root) => Math.floor((root % 1) * 2 ** 32);
const SHA_START = Int32Array.from(PRIMES.slice(0, 8), (prime) => fraction(Math.sqrt(prime)));
const SHA_ROUNDS = Int32Array.from(PRIMES.slice(0, 64), (prime) => fraction(Math.cbrt(prime)));

/** @param {number} word @param {number} bits */
const rotateRight = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {string} text @returns {DataView} the 32 bytes of its hash */
function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const message = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  message.setUint32(padded.length - 8, Math.floor(bytes.length / 2 ** 29));
  message.setUint32(padded.length - 4, bytes.length << 3);

  const state = SHA_START.slice();
  const w = new Int32Array(64);
  for (let block = 0; block < padded.length; block += 64) {
    for (let i = 0; i < 16; i++) w[i] = message.getInt32(block + 4 * i);
    for (let i = 16; i < 64; i++) {
      const s0 = rotateRight(w[i - 15], 7) ^ rotateRight(w[i - 15], 18) ^ (w[i - 15] >>> 3);
      const s1 = rotateRight(w[i - 2], 17) ^ rotateRight(w[i - 2], 19) ^ (w[i - 2] >>> 10);
      w[i] = w[i - 16] + s0 + w[i - 7] + s1;
    }
    let [a, b, c, d, e, f, g, h] = state;
    for (let i = 0; i < 64; i++) {
      const s0 = rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22);
      const s1 = rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25);
      const t1 = h + s1 + ((e & f) ^ (~e & g)) + SHA_ROUNDS[i] + w[i];
      const t2 = s0 + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
    }
    [a, b, c, d, e, f, g, h].forEach((word, i) => (state[i] += word));
  }
  const digest = new DataView(new ArrayBuffer(32));
  state.forEach((word, i) => digest.setInt32(4 * i, word));
  return digest;
}

/** @param {string} text @returns {string} its SHA-256 in hex */
function hashOf(text) {
  const bytes = new Uint8Array(sha256(text).buffer);
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

const QUARTER_ROUNDS = [
  [0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15],
  [0, 5, 10, 15], [1, 6, 11, 12], [2, 7, 8, 13], [3, 4, 9, 14],
];

/** The words of ChaCha20 with a zero nonce. @param {DataView} key @returns {Generator<number, never>} */
function* chacha20(key) {
  const start = new Uint32Array(16);
  start.set([0x61707865, 0x3320646e, 0x79622d32, 0x6b206574]);
  for (let i = 0; i < 8; i++) start[4 + i] = key.getUint32(4 * i, true);
  for (; ; start[12]++) {
    const x = start.slice();
    /** @type {(sum: number, term: number, mixed: number, bits: number) => void} */
    const mix = (sum, term, mixed, bits) => {
      x[sum] += x[term];
      x[mixed] = rotateRight(x[mixed] ^ x[sum], 32 - bits);
    };
    for (let round = 0; round < 10; round++) {
      for (const [a, b, c, d] of QUARTER_ROUNDS) {
        mix(a, b, d, 16);
        mix(c, d, b, 12);
        mix(a, b, d, 8);
        mix(c, d, b, 7);
      }
    }
    yield* x.map((word, i) => word + start[i]);
  }
}

/**
 * @param {string} link @param {string} salt @param {number} count @param {number} sides
 * @param {string} [witnessed] The witness's value, in a game that has one.
 */
function diceOf(link, salt, count, sides, witnessed) {
  const key = witnessed ? `2/dice\n${link}\n${salt}\n${witnessed}` : `1/dice\n${link}\n${salt}`;
  const words = chacha20(sha256(`risorgimento/${key}`));
  const values = [];
  while (values.length < count) {
    const word = words.next().value;
    if (word < 2 ** 32 - (2 ** 32 % sides)) values.push((word % sides) + 1);
  }
  return values;
}

/** The text of a double-blind game's orders. @param {string} hidden @param {string} deckSecret @param {string} nonce */
function unhidden(hidden, deckSecret, nonce) {
  const bytes = new DataView(Uint8Array.from(atob(hidden), (it) => it.charCodeAt(0)).buffer);
  const words = chacha20(sha256(`risorgimento/2/hidden\n${deckSecret}\n${nonce}`));
  for (let at = 0; at + 4 <= bytes.byteLength; at += 4) bytes.setUint32(at, bytes.getUint32(at, true) ^ words.next().value, true);
  return new TextDecoder().decode(bytes).trimEnd();
}
