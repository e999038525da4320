// biome-ignore-all lint/style/noRestrictedGlobals: it keeps a random secret there, no remembered text, and never runs in the window
// Runs before the interface: trades the link's token for a session, and adds that to each request.
// The session is kept for this tab and this port alone, so that the page can be reloaded.
{
  const key = "cairn-session";
  const send = window.fetch.bind(window);
  const token = new URLSearchParams(location.search).get("token");

  const signIn = async () => {
    history.replaceState(null, "", location.pathname + location.hash);
    const answer = await send("/session", { method: "POST", body: token });
    if (answer.ok) sessionStorage.setItem(key, await answer.text());
  };
  const signedIn = token ? signIn() : undefined;

  window.fetch = async (input, init) => {
    await signedIn;
    const request = new Request(input, init);
    if (new URL(request.url).origin === location.origin) {
      request.headers.set("Cairn-Session", sessionStorage.getItem(key) ?? "");
    }
    return send(request);
  };
}
