import { Component, type ReactNode } from "react";
import { Failure } from "../ui/Placeholder";
import { useCommandKeys } from "./commands";
import { companions, screens } from "./registry";
import { useRoute } from "./router";
import { Sidebar } from "./Sidebar";
import "./Frame.css";

/** The sidebar, and the screen that the address names. */
export function Frame() {
  const { path, id } = useRoute();
  const screen = screens.find((screen) => screen.path === path) ?? screens[0];
  useCommandKeys();
  if (!screen) return null;
  return (
    <div className={screen.bare ? "app bare" : "app"}>
      <Sidebar current={screen} />
      <Contained key={`${screen.path}/${id}`}>
        <screen.view id={id} />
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
