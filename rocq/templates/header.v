(* A theorem written by minwidth's verify check. Compile it with coqc.
   To know what is proved, read as far as the definition of claim. The last theorem proves that.
{{range .States}}
   It states {{comment .}}.
{{- end}}
{{- range .Omits}}
   It OMITS {{comment .}}.
{{- end}} *)

From Coq Require Import Reals Lra.
Open Scope R_scope.
