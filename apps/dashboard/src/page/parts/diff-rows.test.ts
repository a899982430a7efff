import { expect, test } from "vitest";
import { filesIn } from "./diff-rows.js";

const PATCH = String.raw`diff --git a/old name b/new name
similarity index 100%
rename from old name
rename to new name
diff --git a/run.sh b/run.sh
old mode 100644
new mode 100755
diff --git "a/\303\251.png" "b/\303\251.png"
new file mode 100644
Binary files /dev/null and "b/\303\251.png" differ
diff --git a/notes.sql b/notes.sql
--- a/notes.sql
+++ b/notes.sql
@@ -7,2 +7,2 @@
 diff --git a/x b/x
--- a comment
+++ a sum
\ No newline at end of file
diff --git a/cut.txt b/cut.txt
--- a/cut.txt
+++ b/cut.txt
@@ -1,0 +1,900 @@
+one
`;

test("every file of a change is named, also one with no lines and one that was cut off", () => {
  const listed = ["old name", "new name", "run.sh", "é.png", "notes.sql", "cut.txt"].map(
    (path) => ({
      path,
      status: "changed",
      added: 0,
      removed: 0,
    }),
  );
  const files = filesIn(PATCH, listed);
  expect(
    files.map(({ kind, path, oldPath, remarks }) => [kind, oldPath, path, ...remarks]),
  ).toEqual([
    ["renamed", "old name", "new name"],
    ["changed", undefined, "run.sh", "mode 100644 → 100755"],
    ["created", undefined, "é.png", "binary"],
    ["changed", undefined, "notes.sql"],
    ["changed", undefined, "cut.txt", "not shown"],
  ]);
  expect(files[3].rows).toMatchObject([
    { kind: "gap" },
    { kind: "same", text: "diff --git a/x b/x", before: 7, after: 7 },
    { kind: "removed", text: "-- a comment", before: 8 },
    { kind: "added", text: "++ a sum", after: 8 },
    { kind: "remark" },
  ]);
});
