// Tells keyboard shortcuts from keys that type.

/** Reports whether Ctrl, or ⌘ on a Mac, is held. Ctrl with Alt is AltGr, which types a character. */
export function isCommand({ ctrlKey, metaKey, altKey }: KeyboardEvent) {
  return metaKey || (ctrlKey && !altKey);
}

/**
 * Returns the small letter of a shortcut such as Ctrl+S, or "" for any other key. On a keyboard with another alphabet, such as
 * Russian, that is the letter that a US keyboard has in the key's place.
 */
export function commandLetter(event: KeyboardEvent) {
  if (!isCommand(event) || event.altKey) return "";
  const match = /^[ -~]$/.test(event.key) ? /^([a-z])$/i.exec(event.key) : /^Key([A-Z])$/.exec(event.code);
  return match?.[1]?.toLowerCase() ?? "";
}

/** Reports whether Alt is held with a letter or a digit, as in Alt+D for the address bar. On a Mac, Alt types other characters, such as @. */
export function isBrowserShortcut({ altKey, ctrlKey, key }: KeyboardEvent) {
  return altKey && !ctrlKey && /^[a-z\d]$/i.test(key);
}
