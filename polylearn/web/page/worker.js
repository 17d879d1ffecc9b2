// The worker: it loads Python from the book's own folder, and passes jobs to polylearn.page.
const PACKAGES = "/packages", WORKING_FOLDER = "/home/pyodide";

let ready;

onmessage = async ({ data: { setUp, name, details, files } }) => {
  if (setUp) return void (ready = load(setUp));
  let python;
  try {
    python = await ready;
    for (const [file, bytes] of files) python.jobs.put_file(file, python.toPy(bytes));
    postMessage(["done", JSON.parse(python.jobs.do(name, JSON.stringify(details)))]);
  } catch (error) {
    const cause = String(error.message ?? error).trim().split("\n").at(-1);
    postMessage(["broken", python ? `Python crashed (${cause}).` : `Python could not load: ${cause}.`]);
  }
};

async function load({ runtime, sizes, packages, lessonFiles, environment }) {
  if (!self.WebAssembly) throw new Error("this browser has WebAssembly turned off");
  const downloads = fetchAll(sizes);
  const [pyodide] = await Promise.all([startPyodide(runtime, downloads, environment), ...Object.values(downloads)]);
  const unpack = async (name, extractDir) => pyodide.unpackArchive(await (await downloads[name]).arrayBuffer(), "zip", { extractDir });
  for (const name of packages) await unpack(name, PACKAGES);
  if (lessonFiles) await unpack(lessonFiles, WORKING_FOLDER);

  pyodide.pyimport("importlib").invalidate_caches();
  const send = (...parts) => postMessage(parts.map(part => part?.toJs?.() ?? part));
  return { jobs: pyodide.pyimport("polylearn.page.jobs").Jobs(send), toPy: pyodide.toPy };
}

async function startPyodide(runtime, downloads, environment) {
  const script = name => import(`./${runtime}/${name}`);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([script("pyodide.js"), script("pyodide.asm.js")]);
  // Pyodide would fetch its files with no progress, need the host to know their types, and leave a
  // failure uncaught. So it starts only once they have all arrived, and is handed them.
  await Promise.all(Object.keys(downloads).filter(name => name.startsWith(`${runtime}/`)).map(name => downloads[name]));
  self.fetch = async url => {
    const blob = await downloads[`${runtime}/${String(url).split("/").at(-1)}`];
    return new Response(blob, { headers: { "Content-Type": "application/wasm" } });
  };
  const indexURL = new URL(runtime, import.meta.url).href;
  const pyodide = await loadPyodide({ indexURL, createPyodideModule, env: { ...environment, PYTHONPATH: PACKAGES } });
  self.fetch = realFetch;
  // Safari can end a worker only while it runs JavaScript. Nothing writes to this buffer, but
  // Python now keeps leaving WebAssembly to look at it, so Stop ends an endless loop there too.
  pyodide.setInterruptBuffer(new Int32Array(1));
  return pyodide;
}

const realFetch = fetch.bind(self);

// Takes each file's size by its name, and gives a promise of its contents by its name.
function fetchAll(sizes) {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let arrived = 0, reported = -1;
  const count = bytes => {
    const percent = Math.floor(100 * (arrived += bytes) / total);
    if (percent > reported) postMessage(["loading", reported = percent]);
  };
  count(0);
  return Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, fetchOne(name, size, count)]));
}

async function fetchOne(name, size, count) {
  const failure = why => new Error(`${name.split("/").at(-1)} ${why}`);
  const lost = () => { throw failure("did not arrive. Check your connection"); };
  const response = await realFetch(new URL(name, import.meta.url)).catch(lost);
  if (!response.ok) throw failure(`gave error ${response.status}. If the book has a new edition, reload the page`);
  const counter = new TransformStream({ transform(chunk, onward) { count(chunk.length); onward.enqueue(chunk); } });
  const blob = await new Response(response.body.pipeThrough(counter)).blob().catch(lost);
  if (blob.size !== size) throw failure("arrived damaged");
  return blob;
}
