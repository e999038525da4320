import { Component, type ReactNode } from "react";
import { Siblings } from "../ui/Page";
import { Failure } from "../ui/Placeholder";
import { useCommandKeys } from "./commands";
import { companions, places, screens } from "./registry";
import { href, useRoute } from "./router";
import { Sidebar } from "./Sidebar";
import "./Frame.css";

/** The sidebar, and the screen that the address names. */
export function Frame() {
  const { path, id } = useRoute();
  const screen = screens.find((screen) => screen.path === path) ?? screens[0];
  useCommandKeys();
  if (!screen) return null;
  const place = places.find((place) => place.screens.some((each) => each === screen));
  const tabs = place?.screens.map(({ title, path }) => ({ title, to: href(path), current: path === screen.path }));
  const siblings = place && tabs?.[1] && { title: place.title, tabs };
  return (
    <div className={screen.bare ? "app bare" : "app"}>
      <Sidebar current={place} />
      <Contained key={`${screen.path}/${id}`}>
        <Siblings value={siblings}>
          <screen.view id={id} />
        </Siblings>
      </Contained>
      {companions.map((Companion, i) => (
        <Companion key={i} />
      ))}
    </div>
  );
}

/** A fault in one screen leaves the rest of the window working. */
class Contained extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  componentDidCatch(error: Error) {
    reportError(error);
  }

  render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <main className="page">
        <Failure
          title="This screen cannot be drawn"
          error={error}
          onRetry={() => this.setState({ error: undefined })}
        />
      </main>
    );
  }
}
