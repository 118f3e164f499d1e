// What the editor's server and its page say to each other.
//
// The printed address is http://127.0.0.1:PORT/#token=TOKEN. The page and its files (/, /static/...) need no token. Every
// /api call sends `Authorization: Bearer TOKEN`. The policy is `default-src 'self'`: no inline script, no style attribute
// (set `element.style.x` from script instead).
//
//   GET  /api/state?segment=S&name=N    -> State      `name` also fills `characteristic`. Both are optional.
//   POST /api/act      Act              -> State      one round trip from action to screen
//   GET  /api/pulse                     -> Pulse      cheap: poll it each second, and get the state if a figure differs
//   POST /api/preview  PreviewRequest   -> Preview    changes nothing
//
// A refusal is a `Failure`, with status 422 (a bad edit; nothing changed), 409 (a conflict) or 403.
// Rates and shares are fractions. A figure that does not exist is null. Counts are of development rows unless named.

export type SampleName = "development" | "test" | "out_of_time";
/** Only development, until held-back figures are shown. */
export type BySample<T> = { development: T } & Partial<Record<SampleName, T>>;

export interface Failure {
  error: string;
  /** stale: another tab has edited, so get the state again. disk: the file has changed; `save` with `overwrite`, or `reload`. */
  conflict?: "stale" | "disk";
}

export interface Act {
  /** That of the state on the screen. */
  revision: number;
  action: Action;
  /** The segment that the action and the answer are about; by default the first. */
  segment?: string | null;
  /** The characteristic to return in `State.characteristic`. */
  name?: string | null;
}

export type Shape = "auto" | "monotonic" | "increasing" | "decreasing" | "u" | "inverted_u" | "free";

/** A `row` is an index into `Characteristic.rows`. A number may be sent as the text that was typed. */
export type Action =
  | { type: "put_on" | "take_off"; name: string }
  /** Drops `selection.fixed`, which the first edit of the model sets, so that the screens choose again. */
  | { type: "select_automatically" }
  | { type: "set_cuts"; name: string; cuts: (number | string)[] }
  | { type: "move_cut"; name: string; index: number; to: number | string }
  /** Without `at`, at the bin's best split. `at` is for numbers. */
  | { type: "split"; name: string; row: number; at?: number | string }
  /** Ranges must be neighbours; groups of levels and cells of a cross need not be. */
  | { type: "merge"; name: string; rows: number[] }
  /** To the group in `row`; null makes a new group. Levels are those of `FineClass.levels`. */
  | { type: "move_levels"; name: string; levels: string[]; row: number | null }
  | { type: "set_groups"; name: string; groups: string[][] }
  /** The bins of one side of a cross, whose cells are then found again. */
  | { type: "set_side"; name: string; side: number; cuts?: (number | string)[]; groups?: string[][] }
  /** Bins become automatic runs of this order. null takes the order away. */
  | { type: "set_order"; name: string; order: string[] | null }
  /** For a blank, special or (other) row. null gives it its own WoE again; "neutral" is for blanks. */
  | { type: "join"; name: string; row: number; to: number | "similar" | "neutral" | null }
  | { type: "set_special"; name: string; codes: (number | string)[] | null }
  /** These three bin automatically again, under the rule. null takes the rule away. */
  | { type: "set_shape"; name: string; shape: Shape | null }
  | { type: "set_min_gap"; name: string; gap: number | string | null }
  | { type: "set_max_bins"; name: string; bins: number | string | null }
  | { type: "set_points"; name: string; row: number; points: number | string | null }
  /** Merges bins until their order holds in each development period; with `strict`, against slight reversals too. */
  | { type: "merge_until_stable"; name: string; strict?: boolean }
  /** Takes away every choice of bins and points. Words stay. */
  | { type: "automatic"; name: string }
  /** Only the keys that are sent change; "" or null takes one away. `reason` is why it was overridden. */
  | {
      type: "describe";
      name: string;
      label?: string | null;
      reason?: string | null;
      wording?: string | null;
      code?: string | null;
    }
  | { type: "word_row"; name: string; row: number; wording: string | null }
  /** These two also put it on the card. */
  | { type: "derive"; name: string; expression: string }
  | { type: "cross"; name: string; sides: [string, string] }
  /** A derived column or a cross. */
  | { type: "remove"; name: string }
  /** Before the last segment, which takes the rest, and is called `rest` (by default "others") if there is none yet. */
  | { type: "add_segment"; name: string; where: string; rest?: string }
  | { type: "remove_segment"; name: string }
  /** Only the keys that are sent change. Gain and loss go together. */
  | { type: "set_cutoff"; score?: number | string | null; gain?: number | string | null; loss?: number | string | null }
  | { type: "set_document"; purpose?: string | null; target_definition?: string | null }
  | { type: "take_suggestion" | "leave_suggestion"; id: number }
  /** The first showing is recorded in the config for good: undo does not take it back. */
  | { type: "show_held_back"; show: boolean }
  | { type: "undo" | "redo" }
  | { type: "save"; overwrite?: boolean }
  /** Takes the file as it is on disk. Undo brings the edits back. */
  | { type: "reload" }
  /** These run in the background: see `State.jobs`. `build` saves first. */
  | { type: "suggest" | "build" };

export interface Pulse {
  revision: number;
  changed_on_disk: boolean;
  jobs: Jobs;
}

export interface Job {
  status: "idle" | "running" | "done" | "failed";
  /** The step that is running, or the error. */
  message: string;
}

export interface Jobs {
  suggest: Job;
  /** `report` is an address to open in a new tab as it is. The report shows held-back figures. */
  build: Job & { report: string | null; folder: string | null; hash: string | null };
}

export interface State extends Pulse {
  name: string;
  file: string;
  /** The card's hash, which `scorecard build` gives after a save. */
  hash: string;
  unsaved: boolean;
  /** Something to tell once, such as that unsaved edits were brought back, or what an action did. */
  notice: string | null;
  held_back: { shown: boolean; seen: boolean; samples: SampleName[] };
  /** Development rows and bads, in this segment. */
  count: number;
  bads: number;
  segments: { name: string; where: string | null; count: number }[];
  segment: string | null;
  /** Whether `selection.fixed` holds the list of characteristics. */
  fixed: boolean;
  candidates: Candidate[];
  effect: Effect;
  base_points: number | null;
  /** The points table of this segment. */
  card: {
    name: string;
    label: string | null;
    code: string | null;
    wording: string | null;
    rows: { label: string; share: number; bad_rate: number | null; points: number }[];
  }[];
  cutoff: Cutoff;
  derived: { name: string; expression: string }[];
  crosses: { name: string; sides: [string, string] }[];
  document: { purpose: string | null; target_definition: string | null };
  suggestions: Suggestion[];
  record: EditRecord;
  /** Null if no name was asked for, or it has no bins (see its `Candidate.reason`). */
  characteristic: Characteristic | null;
}

export type Status =
  | "selected"
  | "limit"
  | "significance"
  | "sign"
  | "vif"
  | "correlation"
  | "iv"
  | "noise"
  | "leak"
  | "prohibited"
  | "unusable"
  | "excluded";

export interface Candidate {
  name: string;
  label: string | null;
  /** Null for a column without bins, which cannot be opened. */
  type: "number" | "category" | "cross" | null;
  on_card: boolean;
  /** It has bins, or is in data.exclude, which `put_on` then takes it out of. */
  can_put_on: boolean;
  status: Status;
  reason: string;
  iv: number | null;
  shape: string | null;
  /** The bad rates of its ordinary bins, for a sparkline. */
  bad_rates: (number | null)[];
  /** Off the card: a score test against the current fit, and the development Gini that it would add, roughly. */
  adds: { chi2: number; p: number; gini: number } | null;
  /** On the card: its highest points less its lowest. */
  points_range: number | null;
  overridden: boolean;
}

export interface Finding {
  severity: "high" | "medium" | "low";
  topic: string;
  message: string;
  action: string;
  characteristic: string | null;
  /** It was not there when the analyst began. */
  new: boolean;
}

export interface Group {
  attribute: string;
  group: string;
  reference: string;
}

/** Adverse impact ratios at the card's cut-off, or else the one that approves about 80%. */
export interface Ratios {
  cutoff: number;
  min_air: number;
  groups: (Group & { air: Partial<Record<SampleName, { now: number | null; start: number | null }>> })[];
}

export interface Effect {
  ratios: Ratios | null;
  /** Of the whole card: now, before the last edit, and where the analyst began. */
  gini: BySample<{ now: number; previous: number | null; start: number | null }>;
  wald: {
    term: string;
    estimate: number;
    std_error: number | null;
    chi2: number | null;
    p: number | null;
    vif: number | null;
    start: number | null;
  }[];
  /** False where the model's method is another, so that the points do not follow from `wald`. */
  wald_gives_points: boolean;
  findings: Finding[];
  /** Findings that were there at the start, and are gone. */
  resolved: Finding[];
  /** Against the start, in this segment. */
  added: string[];
  removed: string[];
  rebinned: string[];
}

export interface Tally {
  count: number;
  bads: number;
  share: number | null;
  bad_rate: number | null;
  /** The 95% interval of the bad rate. */
  low: number | null;
  high: number | null;
}

export type Kind = "range" | "category" | "special" | "missing" | "other" | "cell";

export interface Row extends Tally {
  kind: Kind;
  label: string;
  lower: number | null;
  upper: number | null;
  levels: string[];
  woe: number;
  iv: number;
  /** Null off the card. */
  points: number | null;
  by_hand: boolean;
  joined_to: number | null;
  neutral: boolean;
  /** False where it has too few applicants for a WoE of its own. */
  evidence: boolean;
  wording: string | null;
}

/** In the order of their rows. Those of a number never straddle a cut, and the first and last are open-ended. */
export interface FineClass extends Tally {
  kind: Kind;
  label: string;
  lower: number | null;
  upper: number | null;
  /** Empty for levels too rare to name, which cannot be moved. */
  levels: string[];
  woe: number | null;
  row: number;
}

/** The same rows in one sample or period. */
export interface Slice {
  label: string;
  sample: SampleName;
  count: number;
  /** `reversed`: its bad rate and that of the bin before it are in the opposite order to development's, by
   * more than chance explains. `slightly_reversed`: by less. */
  rows: (Tally & { woe: number | null; reversed: boolean; slightly_reversed?: boolean })[];
}

export interface Characteristic {
  name: string;
  type: "number" | "category" | "cross";
  on_card: boolean;
  expression: string | null;
  iv: number;
  automatic_iv: number;
  shape: string;
  /** Whether the bins have neighbours: numbers, or levels with an order. */
  ordered: boolean;
  overridden: boolean;
  /** Of the whole segment. */
  bad_rate: number;
  cuts: number[];
  /** The first `ordinary` rows are ranges, groups or cells; codes, (other) and (missing) follow. */
  ordinary: number;
  rows: Row[];
  fine: FineClass[];
  /** For a cross: `cells[i][j]` is the row at bin i of the first side and bin j of the second. */
  grid: { sides: { name: string; labels: string[]; cuts?: number[]; groups?: string[][] }[]; cells: number[][] } | null;
  settings: {
    shape: Shape | null;
    min_gap: number | null;
    max_bins: number | null;
    order: string[] | null;
    special: (number | string)[];
    label: string | null;
    reason: string | null;
    wording: string | null;
    code: string | null;
  };
  /** The rules of binning that the analyst's choices break. */
  breaches: string[];
  /** Held-back samples; empty until they are shown. */
  samples: Slice[];
  /** Empty without data.date. Development rows only, until held-back figures are shown. */
  periods: Slice[];
}

export interface Cutoff {
  score: number | null;
  gain: number | null;
  loss: number | null;
  most_profitable: number | null;
  /** Null without rejects. With them, the curves are of all who applied. */
  reject_rate: number | null;
  groups: (Group & { curves: Partial<Record<SampleName, { approval_rate: number[]; air: (number | null)[] }>> })[];
  rises_with_risk: boolean;
  /** From the riskiest. Each curve has a figure for each, approving it and those after. Profit is per applicant. */
  scores: number[];
  curves: BySample<{ approval_rate: number[]; bad_rate: (number | null)[]; profit: (number | null)[] }>;
}

export interface Suggestion {
  id: number;
  title: string;
  /** Cross-validated within development. */
  gain: number;
  status: "open" | "taken" | "left";
}

export interface EditRecord {
  /** Oldest first. Those not `done` were undone, and can be redone. `gini` is development's, after the step. */
  steps: { title: string; name: string | null; done: boolean; gini: number | null }[];
  can_undo: boolean;
  can_redo: boolean;
  /** In this segment: what the analyst has chosen for each column, and why. */
  overrides: { name: string; what: string; reason: string | null }[];
  /** A unified diff, from the file on disk to what a save would write. */
  diff: string;
}

export interface PreviewRequest {
  segment?: string | null;
  /** What `derive` or `cross` would add. */
  action: Extract<Action, { type: "derive" | "cross" }>;
}

export interface Preview {
  candidate: Candidate;
  characteristic: Characteristic;
}
