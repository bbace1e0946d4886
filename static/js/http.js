/** Fetch a part of a page. A redirect can only lead to the sign-in page. */
export async function get(url, parameters = {}) {
  const response = await fetch(`${url}?${new URLSearchParams(parameters)}`, { redirect: "manual" });
  if (response.ok) return response;
  if (response.type === "opaqueredirect") throw new Error("You are signed out. Reload the page.");
  const isGone = response.status === 404;
  throw Object.assign(new Error(isGone ? "This is no longer there." : "The server failed."), { isGone });
}

export const reason = (error) =>
  error instanceof TypeError ? "Termloom cannot be reached. Is it running?" : error.message;

export function post(url, fields = {}) {
  // Read each time, since signing in again changes it.
  const token = document.cookie.match(/termloom_csrf=([^;]+)/)?.[1] ?? "";
  return fetch(url, {
    method: "POST",
    headers: { "X-CSRFToken": token, Accept: "application/json" },
    body: new URLSearchParams(fields),
    redirect: "manual",
  });
}
