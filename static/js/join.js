// Keeps a copy of the browser's secret, so that a browser which has lost its cookies comes back to the same seat.
const field = document.getElementById("browser");
field.value = localStorage.browser ||= field.value;
