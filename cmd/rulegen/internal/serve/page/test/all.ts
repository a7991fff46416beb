// The browser tests. TestInBrowser, in Go, gives them a rulegen and a module.
import "./edit";
import "./grid";
import "./save";
import "./try";
import "./views";
import "./states";
import "./locks";
import "./speed";
