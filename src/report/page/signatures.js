// Ed25519 and its SHA-512, to check signatures only. They are written out for the same reason as SHA-256.
/* global PRIMES */
/* exported PublicKey */

/** The first 64 bits after the point of a root, as two words. @param {number} prime @param {bigint} degree */
function rootWords(prime, degree) {
  const scaled = BigInt(prime) << (64n * degree);
  let root = 0n;
  for (let bit = 1n << 70n; bit; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) root |= bit;
  }
  return [root >> 32n, root].map((word) => Number(BigInt.asIntN(32, word)));
}

const LONG_START = Int32Array.from(PRIMES.slice(0, 8).flatMap((prime) => rootWords(prime, 2n)));
const LONG_ROUNDS = Int32Array.from(PRIMES.flatMap((prime) => rootWords(prime, 3n)));

/**
 * The high word of a 64-bit number shifted right by under 32 bits, with `low` coming in from the left.
 * With the words swapped it is the low word, and the high word of a rotation by 32 bits more.
 * @param {number} high @param {number} low @param {number} bits
 */
const turned = (high, low, bits) => (high >>> bits) | (low << (32 - bits));
/** @param {number} x @param {number} y */
const sum0 = (x, y) => turned(x, y, 28) ^ turned(y, x, 2) ^ turned(y, x, 7);
/** @param {number} x @param {number} y */
const sum1 = (x, y) => turned(x, y, 14) ^ turned(x, y, 18) ^ turned(y, x, 9);
/** @param {number} low a sum of unsigned words */
const carry = (low) => Math.floor(low / 2 ** 32);

/** Each 64-bit number is two words, the high one first. @param {Uint8Array} bytes */
function sha512(bytes) {
  const padded = new Uint8Array(Math.ceil((bytes.length + 17) / 128) * 128);
  const message = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  message.setBigUint64(padded.length - 8, BigInt(bytes.length) * 8n);

  const [state, w] = [Uint32Array.from(LONG_START), new Uint32Array(160)];
  for (let block = 0; block < padded.length; block += 128) {
    for (let i = 0; i < 32; i++) w[i] = message.getUint32(block + 4 * i);
    for (let i = 32; i < 160; i += 2) {
      const [xh, xl, yh, yl] = [w[i - 30], w[i - 29], w[i - 4], w[i - 3]];
      const low =
        w[i - 31] + w[i - 13] +
        ((turned(xl, xh, 1) ^ turned(xl, xh, 8) ^ turned(xl, xh, 7)) >>> 0) +
        ((turned(yl, yh, 19) ^ turned(yh, yl, 29) ^ turned(yl, yh, 6)) >>> 0);
      w[i + 1] = low;
      w[i] =
        w[i - 32] + w[i - 14] + carry(low) +
        (turned(xh, xl, 1) ^ turned(xh, xl, 8) ^ (xh >>> 7)) +
        (turned(yh, yl, 19) ^ turned(yl, yh, 29) ^ (yh >>> 6));
    }
    const v = state.slice();
    /** @param {number} k */
    const choice = (k) => (v[8 + k] & v[10 + k]) ^ (~v[8 + k] & v[12 + k]);
    /** @param {number} k */
    const majority = (k) => (v[k] & v[2 + k]) ^ (v[k] & v[4 + k]) ^ (v[2 + k] & v[4 + k]);
    for (let i = 0; i < 160; i += 2) {
      const low = v[15] + (sum1(v[9], v[8]) >>> 0) + (choice(1) >>> 0) + (LONG_ROUNDS[i + 1] >>> 0) + w[i + 1];
      const high = v[14] + sum1(v[8], v[9]) + choice(0) + LONG_ROUNDS[i] + w[i];
      const firstLow = low + (sum0(v[1], v[0]) >>> 0) + (majority(1) >>> 0);
      const firstHigh = high + sum0(v[0], v[1]) + majority(0) + carry(firstLow);
      v.copyWithin(2, 0, 14);
      v[8] += high + carry(v[9] + low);
      v[9] += low;
      v[0] = firstHigh;
      v[1] = firstLow;
    }
    for (let i = 0; i < 16; i += 2) {
      state[i] += v[i] + carry(state[i + 1] + v[i + 1]);
      state[i + 1] += v[i + 1];
    }
  }
  return Array.from(state, (word) => word.toString(16).padStart(8, "0")).join("");
}

const FIELD = 2n ** 255n - 19n;
const ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;

/** @param {bigint} n */
const reduced = (n) => ((n % FIELD) + FIELD) % FIELD;

/** @param {bigint} base @param {bigint} exponent */
function power(base, exponent) {
  let result = 1n;
  for (const bit of exponent.toString(2)) result = (result * result * (bit === "1" ? base : 1n)) % FIELD;
  return reduced(result);
}

/** @param {bigint} n */
const inverse = (n) => power(n, FIELD - 2n);
const CURVE_D = reduced(-121665n * inverse(121666n));

/** In extended coordinates, any of which may be negative. @typedef {[bigint, bigint, bigint, bigint]} Point */
/** @type {Point} */
const NEUTRAL = [0n, 1n, 1n, 0n];

/** @param {Point} one @param {Point} other @returns {Point} */
function added([x1, y1, z1, t1], [x2, y2, z2, t2]) {
  const [a, b] = [((y1 - x1) * (y2 - x2)) % FIELD, ((y1 + x1) * (y2 + x2)) % FIELD];
  const [c, d] = [(2n * CURVE_D * t1 * t2) % FIELD, (2n * z1 * z2) % FIELD];
  const [e, f, g, h] = [b - a, d - c, d + c, b + a];
  return [(e * f) % FIELD, (g * h) % FIELD, (f * g) % FIELD, (e * h) % FIELD];
}

/** @param {Point} point */
function hasSmallOrder(point) {
  for (let i = 0; i < 3; i++) point = added(point, point);
  return point[0] === 0n;
}

/** The point with this y, and the low bit of x above it. @param {bigint} packed @returns {Point | null} */
function unpacked(packed) {
  const y = BigInt.asUintN(255, packed) % FIELD;
  const square = reduced((y * y - 1n) * inverse(CURVE_D * y * y + 1n));
  let x = power(square, (FIELD + 3n) / 8n);
  if ((x * x) % FIELD !== square) x = (x * power(2n, (FIELD - 1n) / 4n)) % FIELD;
  if ((x * x) % FIELD !== square) return null;
  if ((x & 1n) !== packed >> 255n) x = FIELD - x;
  return [x, y, 1n, (x * y) % FIELD];
}

/** @param {Point} point */
function packed([x, y, z]) {
  const scale = inverse(z);
  return reduced(y * scale) | ((reduced(x * scale) & 1n) << 255n);
}

/** A point times each hex digit in each place, so that any multiple takes 64 additions. @param {Point} point */
function multiplier(point) {
  const places = Array.from({ length: 64 }, () => {
    const digits = [NEUTRAL];
    while (digits.length < 16) digits.push(added(digits[digits.length - 1], point));
    point = added(digits[15], point);
    return digits;
  });
  /** @param {bigint} n */
  return (n) => [...n.toString(16)].reverse().reduce((sum, digit, i) => added(sum, places[i][parseInt(digit, 16)]), NEUTRAL);
}

/** @param {string} hex */
const pairs = (hex) => hex.match(/../g) ?? [];
/** @param {string} hex the low byte first */
const numberOf = (hex) => BigInt(`0x${pairs(hex).reverse().join("")}`);

class PublicKey {
  /** @param {unknown} hex */
  constructor(hex) {
    this.hex = String(hex);
    const point = /^[0-9a-f]{64}$/.test(this.hex) ? unpacked(numberOf(this.hex)) : null;
    const base = unpacked(reduced(4n * inverse(5n)));
    if (!point || !base || hasSmallOrder(point)) return;
    this.timesBase = multiplier(base);
    this.timesOpposite = multiplier([-point[0], point[1], point[2], -point[3]]);
  }

  /** Strictly, as the program does. @param {string} text @param {unknown} signature */
  hasSigned(text, signature) {
    const [, r, s] = /^([0-9a-f]{64})([0-9a-f]{64})$/.exec(String(signature)) ?? [];
    if (!this.timesBase || !this.timesOpposite || !r || numberOf(s) >= ORDER) return false;
    const words = new TextEncoder().encode(text);
    const bytes = new Uint8Array(64 + words.length);
    bytes.set(pairs(r + this.hex).map((pair) => parseInt(pair, 16)));
    bytes.set(words, 64);
    const point = added(this.timesBase(numberOf(s)), this.timesOpposite(numberOf(sha512(bytes)) % ORDER));
    return packed(point) === numberOf(r) && !hasSmallOrder(point);
  }
}
