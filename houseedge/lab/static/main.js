// Each module adds its own tab as it loads, so this is also the order of the tabs.
import "./try.js";
import "./write.js";
import "./watch.js";
import "./learn.js";
import { start } from "./shell.js";

start();
