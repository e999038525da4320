import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { keyCaps } from "../lib/shortcuts";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "quiet" | "danger";
  size?: "small" | "large";
  icon?: LucideIcon;
}

export function Button({ variant, size, icon: Icon, className, children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={["button", variant, size, className].filter(Boolean).join(" ")} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

type IconButtonProps = ComponentProps<"button"> & { icon: LucideIcon; label: string; keys?: string };

export function IconButton({ icon: Icon, label, keys, ...rest }: IconButtonProps) {
  const title = keys ? `${label} (${keyCaps(keys).join(" ")})` : label;
  return (
    <button type="button" className="icon-button" aria-label={label} title={title} {...rest}>
      <Icon />
    </button>
  );
}
