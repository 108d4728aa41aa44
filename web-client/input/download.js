// Saves a file.

/** The browser does not say when a download has finished with its URL. */
const DOWNLOAD_MS = 60_000;

/** @type {(name: string, content: string | Blob) => void} */
export function download(name, content) {
  const url = URL.createObjectURL(new Blob([content]));
  const link = document.createElement('a');
  link.href = url;
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(url), DOWNLOAD_MS);
}
