// Calls to the referee. Each is safe to repeat, so one that gets no answer is simply made again.

class Refused extends Error {
  /** @param {string} why @param {number} status */
  constructor(why, status) {
    super(why);
    this.status = status;
  }
}

const [UNKNOWN_LINK, LAPSED_LINK, TOO_OFTEN] = [401, 410, 429];

/** A mail program may have left a full stop or a bracket on the link. */
const secret = () => location.hash.match(/key-[0-9a-z]+/i)?.[0];

/** Orders bring a secret that outlasts this turn's link. It is kept for this tab alone. */
const successors = {
  /** @param {string} next */
  keep(next) {
    history.replaceState({ next }, "");
  },
  take() {
    const next = history.state?.next;
    if (next) history.replaceState(null, "", `#${next}`);
    return Boolean(next);
  },
};

/** @param {string} path @param {object} body @returns {Promise<any>} */
async function post(path, body) {
  for (let failures = 0; ; failures++) {
    const used = secret();
    const sent = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), headers: { authorization: `Bearer ${used}` }, signal: AbortSignal.timeout(30000) };
    const answer = await fetch(path, sent).then(async (it) => ({ status: it.status, facts: await it.json() })).catch(() => null);
    if (answer && answer.status !== TOO_OFTEN) {
      if (failures) notify("");
      if (answer.status === 200) return answer.facts;
      if (answer.status === LAPSED_LINK && (used !== secret() || successors.take())) continue;
      throw new Refused(answer.facts.error, answer.status);
    }
    notify(answer?.facts.error ?? "The referee cannot be reached. Nothing is lost: trying again…");
    await pause(Math.min(500 * 2 ** failures, 4000));
  }
}

/** @param {string} name @param {object} [details] */
function call(name, details) {
  return post("api/call", { call: name, ...details });
}

function freshId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Runs what a tap asks for, and tells of a refusal. @param {() => unknown} act */
async function attempt(act) {
  try {
    await act();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (error.status === LAPSED_LINK) showLapsed();
    else if (error.status === UNKNOWN_LINK) showLeaf("This link does not open", make("p", error.message));
    else notify(error.message);
  }
}

/** @param {string} channel */
function sentBy(channel) {
  return channel === "discord" ? "It is on its way by direct message. If none comes, use /board." : "It is on its way to your mailbox.";
}
