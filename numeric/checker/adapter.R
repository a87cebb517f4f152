# Serves one R function to `lexproof check`: Rscript adapter.R FILE.R FUNCTION

local({
  if (!requireNamespace("jsonlite", quietly = TRUE)) stop("lexproof needs install.packages(\"jsonlite\")")
  named <- commandArgs(trailingOnly = TRUE)
  sink(nullfile())  # what the user's code prints is no answer
  source(named[[1]], chdir = TRUE, encoding = "UTF-8")
  model <- get(named[[2]], envir = globalenv(), mode = "function", inherits = FALSE)

  decode <- function(value) {
    if (!is.null(value$list)) return(lapply(value$list, decode))
    entries <- unlist(value$entries)
    if (is.character(entries)) entries <- as.numeric(entries)
    if (length(value$dim) > 1) array(entries, unlist(value$dim)) else entries
  }

  encode <- function(result) {
    if (!is.numeric(result)) stop("the result is not numeric")
    shape <- if (is.null(dim(result))) length(result) else dim(result)
    list(result = I(sprintf("%.17g", replace(as.double(result), is.na(result), NaN))), dim = I(shape))
  }

  input <- file("stdin", open = "r")
  while (length(line <- readLines(input, n = 1))) {
    reply <- tryCatch(
      encode(do.call(model, lapply(jsonlite::parse_json(line), decode))),
      error = function(problem) list(error = conditionMessage(problem))
    )
    sink()
    cat(jsonlite::toJSON(reply, auto_unbox = TRUE), "\n")
    flush(stdout())
    sink(nullfile())
  }
})
