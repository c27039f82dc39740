<var name="zero" value="0"/>

<block id="divide">
  <say>Fine so far.</say>
  <say>
    {10 / zero}</say>
</block>
<block id="overflow"><set var="zero" to="9223372036854775807 + 1"/></block>
<block id="wait"><wait seconds="{zero - 1}"/></block>
