// Saves text as a file.

/** The browser does not say when a download has finished with its URL. */
const DOWNLOAD_MS = 60_000;

/** @type {(name: string, text: string) => void} */
export function download(name, text) {
  const url = URL.createObjectURL(new Blob([text]));
  const link = document.createElement('a');
  link.href = url;
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(url), DOWNLOAD_MS);
}
