# C5.0 for the benchmarks. external.py describes the input and the requests.
say <- function(answer) { cat(answer, "\n"); flush(stdout()) }
if (!requireNamespace("C50", quietly = TRUE)) { say("absent"); quit() }

input <- file(commandArgs(trailingOnly = TRUE), "rb")
doubles <- function(n) readBin(input, "double", n, endian = "big")
shape <- doubles(3)
sizes <- doubles(shape[3])
read_table <- function(n) {
  table <- as.data.frame(matrix(doubles(n * length(sizes)), n, byrow = TRUE))
  table[is.na(table)] <- NA
  for (i in which(sizes > 0)) {
    codes <- seq_len(sizes[i]) - 1
    table[[i]] <- factor(table[[i]], codes, paste0("v", codes))
  }
  last <- length(sizes)
  weights <- if (any(table[[last]] != 1)) table[[last]]
  list(x = table[seq_len(last - 2)], y = table[[last - 1]], weights = weights)
}
train <- read_table(shape[1])
test <- read_table(shape[2])

processor_time <- function() sum(proc.time()[c("user.self", "sys.self")])

# Most of a call goes on R turning the table into text, and the engine reports its own time only
# to a tenth of a second. So the package's function gets a .C that clocks the call of the engine.
timed_call <- function(...) {
  list(...)  # Arguments are lazy: work them out before the clock starts.
  start <- Sys.time()
  used <- processor_time()
  on.exit({
    seconds <<- as.numeric(Sys.time() - start, units = "secs")
    processor_seconds <<- processor_time() - used
  })
  .C(...)
}
fit <- getS3method("C5.0", "default", envir = asNamespace("C50"))
body(fit) <- body(fit)  # Drops the byte code, which has the usual .C built in.
environment(fit) <- list2env(list(.C = timed_call), parent = asNamespace("C50"))

control <- C50::C5.0Control(subset = FALSE)

invisible(gc())
say("ready")
requests <- file("stdin", "r")
while (length(request <- readLines(requests, 1))) {
  say(switch(request,
    fit = {
      model <- fit(train$x, train$y, weights = train$weights, control = control)
      seconds
    },
    rules = {
      model <- fit(train$x, train$y, rules = TRUE, weights = train$weights, control = control)
      processor_seconds
    },
    leaves = sum(model$size),
    error = mean(predict(model, test$x) != test$y)
  ))
}
