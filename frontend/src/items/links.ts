/** How each type of link reads from its two ends. */
export const wordings: Record<string, [from: string, to: string]> = {
  related_to: ["Related to", "Related to"],
  supports: ["Supports", "Supported by"],
  contradicts: ["Contradicts", "Contradicts"],
  caused_by: ["Caused by", "Led to"],
  part_of: ["Part of", "Includes"],
  derived_from: ["Derived from", "Source of"],
  supersedes: ["Replaces", "Replaced by"],
  about: ["About", "Memories"],
};
