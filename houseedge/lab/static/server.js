// Asks the server. A failure is an Error whose message is for the user.

const GONE = "the lab is not answering; start it again, and open the address that it prints";
const latest = new Map();

async function post(name, body, signal) {
  const response = await fetch(`api/${name}`, { method: "POST", body, signal }).catch(() => null);
  if (response?.ok) return response;
  const details = await response?.json().catch(() => null);
  throw Object.assign(new Error(details?.error ?? GONE), details);
}

// Runs a job from jobs.py. A later call in the same lane stops this one, which then never settles,
// so a late answer cannot replace a newer one.
export function ask(job, asked = {}, lane = job) {
  stop(lane);
  const controller = new AbortController();
  latest.set(lane, controller);
  const answer = post(job, JSON.stringify(asked), controller.signal).then((each) => each.json());
  return new Promise((resolve, reject) => {
    const ifWanted = (settle) => (value) => controller.signal.aborted || settle(value);
    answer.then(ifWanted(resolve), ifWanted(reject));
  });
}

export function stop(lane) {
  latest.get(lane)?.abort();
}

// Runs a job that gives a file, and has the browser save it.
export async function download(job, asked) {
  const response = await post(job, JSON.stringify(asked));
  const [, name] = response.headers.get("Content-Disposition").match(/"(.*)"/);
  save(name, await response.blob());
}

export function save(name, blob) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(blob);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Sends a File, and gives its name in the workspace's folder.
export async function upload(file) {
  return (await (await post("upload", file)).json()).upload;
}
