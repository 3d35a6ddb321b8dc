include "amendments.inc"
include "mlir/Dialect/MPI/IR/MPIOps.td"

def MPI_AllGatherOp : MPI_Op<"allgather"> {
  let arguments = (ins AnyMemRef:$sendbuf, AnyMemRef:$recvbuf, MPI_Comm:$comm);
  let results = MPI_AllReduceOp.results;
  let assemblyFormat = [{`(` $sendbuf `,` $recvbuf `,` $comm `)` attr-dict
    `:` type($sendbuf) `,` type($recvbuf) (`->` type($retval)^)?}];
}
def MPI_ReduceScatterBlockOp : MPI_Op<"reduce_scatter_block"> {
  let arguments = (ins AnyNon0RankedMemRef:$sendbuf, AnyNon0RankedMemRef:$recvbuf, MPI_ReductionOpEnum:$op, MPI_Comm:$comm);
  let results = MPI_AllReduceOp.results;
  let assemblyFormat = MPI_AllReduceOp.assemblyFormat;
  let hasVerifier = 1;
}
