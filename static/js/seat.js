// Drops what the browser kept for an earlier seat, which may have been another person's at the same laptop.
// It must run before any script that reads the browser's storage.
import { forgetAll } from "./outbox.js";

const seat = document.querySelector("[data-seat]")?.dataset.seat;
const hasOtherSeat = (storage) => storage.seat && storage.seat !== seat;
if (seat) {
  if (hasOtherSeat(sessionStorage))
    Object.keys(sessionStorage)
      .filter((key) => key !== "tab")
      .forEach((key) => sessionStorage.removeItem(key));
  if (hasOtherSeat(localStorage)) forgetAll();
  sessionStorage.seat = localStorage.seat = seat;
}
