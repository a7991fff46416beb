// The browser tests. The Go test TestInBrowser runs them, and names a built rulegen and a test module in their environment.
import "./edit";
import "./grid";
import "./ranges";
import "./sheets";
import "./create";
import "./save";
import "./drafts";
import "./typing";
import "./try";
import "./views";
import "./regexes";
import "./flows";
import "./saved";
import "./states";
import "./access";
import "./speed";
