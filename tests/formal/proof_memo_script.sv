// A program that leads to the covers and the seeded faults of proof_memo, which lie too many cycles
// from reset for a search to find. The proof itself does not use it.
module proof_memo_script
  import spm_pkg::*;
  import spm_regs_pkg::*;
  import proof_memo_pkg::*;
(
    input logic            clk_i,
    input logic            rst_ni,
    input logic            obi_rvalid_o,
    input logic     [31:0] obi_rdata_o,
    input logic            ext_ready_o,
    input logic            port_req_o,
    input address_t        port_addr_o
);

  typedef struct packed {
    logic        checks;   // with the instruction, and makes no access
    logic        writes;
    address_t    address;
    logic [31:0] data;
  } step_t;

  function automatic step_t store(address_t address, logic [31:0] data);
    return {2'b01, address, data};
  endfunction

  function automatic step_t set(logic [11:0] offset, logic [31:0] data);
    return store(RegisterBase | 32'(offset), data);
  endfunction

  function automatic step_t get(logic [11:0] offset);
    return {2'b00, RegisterBase | 32'(offset), 32'd0};
  endfunction

  localparam step_t Check = {2'b10, 64'd0};
  localparam int unsigned Steps = 17;
  localparam step_t Program[Steps] = '{
      set(RegMemoDirectory, RootDirectory | 1),
      set(RegMemoOperand, Watched),
      set(RegDtlbFlush, 0),
      set(RegMemoIndex, 32'(WatchedIndex)),
      get(RegMemoStores),
      get(RegMemoSubPageUpdate),
      Check,

      // A store, whose stamp then goes to memory and comes back through the page table.
      store
      (
          Watched, 0
      ),
      Check,
      store(Watched + PageBytes, 0),
      store(Watched + 2 * PageBytes, 0),
      set(RegDtlbSatp, 32'h8000_0000 | RootTable >> 12),
      get(RegMemoSubPageUpdate),
      get(RegMemoStructureUpdate + 4 * WatchedIndex),

      // With `begins_late`, the watch begins only here, while a copy runs.
      set
      (
          RegDmaStart, 0
      ),
      get(RegMemoStores),
      Check
  };

  logic [4:0] number_q;
  logic [31:0] since_q, answer;
  logic accesses, checks, writes, begins_late;
  address_t address, port_address_q;
  logic [31:0] data;

  assign {checks, writes, address, data} = Program[number_q];
  assign accesses = !checks;
  assign begins_late = number_q > 5;

  always_comb begin
    answer = 32'(in_registers(port_address_q));
    if (is_register(port_address_q, RegDmaDestination)) answer = Watched;
    if (place_of(port_address_q) == AtRootTable) answer = 32'hcf;
  end

  always_ff @(posedge clk_i) begin
    if (port_req_o) port_address_q <= port_addr_o;
    if (obi_rvalid_o && is_register(address, RegMemoStores)) since_q <= obi_rdata_o;
    if ((obi_rvalid_o || ext_ready_o) && 32'(number_q) < Steps - 1) number_q <= number_q + 1'b1;
    if (!rst_ni) {number_q, since_q, port_address_q} <= '0;
  end

endmodule
