import { HardDrive, KeyRound } from "lucide-react";
import { useStatus } from "../api/queries";
import { Matters } from "../home/Matters";
import "./keys.css";

/** Stays on Home until the vault would outlast this computer. */
export function LossWarning() {
  const keys = useStatus().data?.keys;
  if (!keys) return null;
  const steps = [
    !keys.recovery_saved_at && {
      path: "keys",
      icon: KeyRound,
      title: "Save your recovery key",
      note: "Your way in if you are locked out",
    },
    !keys.snapshot_off_disk && {
      path: "snapshots",
      icon: HardDrive,
      title: "Keep a snapshot off this disk",
      note: "The only copy if the disk fails",
    },
  ].filter((step) => !!step);
  return <Matters title="Not yet safe from loss" matters={steps} tone="keys-warning" />;
}
