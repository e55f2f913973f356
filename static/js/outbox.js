// Remembers a message from when it is sent until the server says that it is stored, through a reload or a closed tab.

const PREFIX = "unsent:";
export const newID = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");
const thisTab = (sessionStorage.tab ||= newID());

// A message is {id, chat, text}, where chat is the path of its chat.
export const remember = (message) =>
  localStorage.setItem(PREFIX + message.id, JSON.stringify({ ...message, tab: thisTab }));
export const forget = (message) => localStorage.removeItem(PREFIX + message.id);
const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
export const forgetAll = () => keys().forEach((key) => localStorage.removeItem(key));

// The server answers once any turn in that chat has ended. If it cannot be reached, the answer is undefined.
export async function isStored(message) {
  try {
    const response = await fetch(`${message.chat}/messages/${message.id}`);
    return (await response.json()).stored;
  } catch {
    return undefined;
  }
}

// Calls giveBack with each message that this tab sent, or that any tab sent to this chat, and that was never stored.
export function reclaim(chat, giveBack) {
  const messages = keys()
    .map((key) => JSON.parse(localStorage[key]))
    .filter((message) => message.tab === thisTab || message.chat === chat);
  return Promise.all(
    messages.map(async (message) => {
      const stored = await isStored(message);
      // A tab that is still open has dealt with its own by now.
      if (!localStorage[PREFIX + message.id]) return;
      if (!stored) giveBack(message);
      forget(message);
    }),
  );
}
